// @ts-check
// The outside solvers: their parameters, their builds and their runs.

import { get } from './api.js';
import { buildsPanel } from './builds.js';
import { el, keyedList } from './dom.js';
import { newestOnly, slowDown } from './live.js';
import { parametersPanel } from './parameters.js';
import { runsPanel } from './runs.js';

/**
 * @typedef {[{solvers: import('./types.js').SolverParameters[]}, {games: import('./types.js').BuildTable[]}, {runs: import('./types.js').Run[]}]} Replies
 */

/**
 * @param {HTMLElement} root
 * @returns {import('./main.js').Page}
 */
export function solversPage(root) {
  const [parameters, builds, runs] = [el('div', { class: 'stack' }), el('div', { class: 'stack' }), runsPanel()];
  const setParameters = keyedList(parameters, (solver) => `${solver.game}/${solver.solver}`, parametersPanel);
  const setBuilds = keyedList(builds, (table) => table.game, buildsPanel);
  const heading = el('div', { class: 'heading' }, el('div', {}, el('p', { class: 'trail' }, el('a', { href: '#/' }, 'Overview')), el('h1', {}, 'Solvers')));

  /** @param {Replies} replies */
  function update([{ solvers }, { games }, log]) {
    if (!heading.isConnected) root.append(heading, parameters, builds, runs.element);
    if (root.isConnected && games.some((table) => table.problems.length > 500)) slowDown();
    setParameters(solvers);
    setBuilds(games);
    runs.update(log.runs);
  }

  const ask = () => /** @type {Promise<Replies>} */ (Promise.all([get('parameters'), get('builds'), get('runs', { limit: '100' })]));
  return { title: 'Solvers', load: newestOnly(ask, update) };
}
