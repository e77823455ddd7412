// @ts-check
// The outside solvers: their builds and their runs.

import { get } from './api.js';
import { buildsPanel } from './builds.js';
import { el, keyedList } from './dom.js';
import { newestOnly, slowDown } from './live.js';
import { pageHeading } from './parts.js';
import { runsPanel } from './runs.js';

/** @typedef {[{games: import('./types.js').BuildTable[]}, {runs: import('./types.js').Run[]}]} Replies */

/**
 * @param {HTMLElement} root
 * @returns {import('./main.js').Page}
 */
export function solversPage(root) {
  const [builds, runs] = [el('div', { class: 'stack' }), runsPanel()];
  const setBuilds = keyedList(builds, (table) => table.game, buildsPanel);
  const heading = pageHeading('Solvers', 'A solver is your own program that finds answers. Send it to the farm with “evofarm game push”. A build is one version of it.');

  /** @param {Replies} replies */
  function update([{ games }, log]) {
    if (!heading.isConnected) root.append(heading, builds, runs.element);
    if (root.isConnected && games.some((table) => table.problems.length > 500)) slowDown();
    setBuilds(games);
    runs.update(log.runs);
  }

  const ask = () => /** @type {Promise<Replies>} */ (Promise.all([get('builds'), get('runs', { limit: '100' })]));
  return { title: 'Solvers', load: newestOnly(ask, update) };
}
