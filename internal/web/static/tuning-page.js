// @ts-check
// The parameters that the farm tunes, and their trials.

import { get } from './api.js';
import { el, keyedList, show } from './dom.js';
import { newestOnly, slowDown } from './live.js';
import { botPanel, solverPanel } from './parameters.js';
import { fullName, pageHeading } from './parts.js';

/** With more dots than this, the page is costly to draw. */
const manyDots = 5000;

/**
 * @param {HTMLElement} root
 * @param {URLSearchParams} query whose name, if it has one, is the problem whose bot alone is shown
 * @returns {import('./main.js').Page}
 */
export function tuningPage(root, query) {
  const name = query.get('name') ?? '';
  const heading = pageHeading('Tuning',
    'The farm looks for the best values of parameters. A trial is one run or match with other values. '
    + 'Two of three new trials are in the likely range: the narrower it is, the surer the farm is. '
    + 'Importance divides 100% among the parameters that have a clear effect.');
  const [solvers, bots] = [el('div', { class: 'stack' }), el('div', { class: 'stack' })];
  const setSolvers = keyedList(solvers, fullName, solverPanel);
  const setBots = keyedList(bots, (bot) => JSON.stringify([fullName(bot), bot.part]), botPanel);
  const more = el('p', { class: 'muted' }, 'There are more bots. To see one, open its problem and choose “Tuning”.');
  const none = el('p', { class: 'panel empty' }, 'There is nothing to tune. Give a solver “parameters” in its game.yaml, or add a problem with a bot.');

  /** @param {import('./types.js').Tuning} tuning */
  function update(tuning) {
    if (!heading.isConnected) root.append(heading, solvers, bots, more, none);
    const shown = name ? [] : tuning.solvers;
    if (root.isConnected && shown.reduce((dots, { parameters, losses = [] }) => dots + parameters.length * losses.length, 0) > manyDots) slowDown();
    setSolvers(shown);
    setBots(tuning.bots);
    show(more, Boolean(tuning.more_bots));
    show(none, shown.length + tuning.bots.length === 0);
  }

  return { title: 'Tuning', load: newestOnly(() => get('tuning', { name }), update) };
}
