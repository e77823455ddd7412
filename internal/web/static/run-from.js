// @ts-check
// The control that runs a solver from a kept answer.

import { messageOf, post } from './api.js';
import { el, show } from './dom.js';
import { note, report } from './notices.js';
import { fullName } from './parts.js';
import { solversLink } from './routes.js';

/** @typedef {{hash: string, detail: import('./types.js').Detail}} Start */

/**
 * @param {string} solver
 * @param {Start} start
 */
async function run(solver, { hash, detail: { problem, part } }) {
  try {
    await post('run', {}, JSON.stringify({ solver, name: fullName(problem), part, hash, detach: true }));
    report('Queued');
    note('good', el('a', { href: solversLink }, solver), `will run on ${problem.name} from the answer ${hash.slice(0, 12)}`);
  } catch (error) {
    report('Not run');
    note('bad', solver, messageOf(error));
  }
}

/** @param {HTMLElement} cell */
export function runFromCell(cell) {
  const menu = cell.appendChild(el('select', { class: 'run-from', 'aria-label': 'Run a solver from this answer' }));
  let listed = '';
  return (/** @type {Start} */ start) => {
    const solvers = start.detail.starters ?? [];
    show(menu, solvers.length > 0);
    if (listed !== solvers.join()) menu.replaceChildren(el('option', { value: '' }, 'Run…'), ...solvers.map((solver) => el('option', { value: solver }, solver)));
    listed = solvers.join();
    menu.onchange = () => {
      const solver = menu.value;
      menu.value = '';
      run(solver, start);
    };
  };
}
