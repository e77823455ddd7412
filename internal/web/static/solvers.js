// @ts-check
// The outside solvers, and how their runs have ended.

import { el, show } from './dom.js';
import { rounded, whole } from './format.js';
import { panel } from './parts.js';
import { solversLink } from './routes.js';
import { table, text } from './table.js';

/** @typedef {import('./types.js').SolverStatus} SolverStatus */

/**
 * @param {string} heading
 * @param {'crashed' | 'timed_out' | 'invalid' | 'lost'} kind
 * @returns {import('./table.js').Column<SolverStatus>}
 */
const mishaps = (heading, kind) => ({ heading, kind: 'number', cell: text((solver) => (solver[kind] ? { text: rounded(solver[kind]), tone: 'bad' } : '')) });

/** @type {import('./table.js').Column<SolverStatus>[]} */
const columns = [
  { heading: 'Solver', kind: 'name', cell: text((solver) => ({ text: solver.name, title: `build ${solver.build}`, remark: solver.note })) },
  { heading: 'Game', kind: 'wide-only', cell: text((solver) => solver.game) },
  { heading: 'Running', kind: 'number', cell: text((solver) => whole(solver.running)) },
  { heading: 'Done', kind: 'number', cell: text((solver) => rounded(solver.done)) },
  mishaps('Crashed', 'crashed'),
  mishaps('Timed out', 'timed_out'),
  mishaps('Invalid', 'invalid'),
  mishaps('Lost', 'lost'),
];

/** @returns {import('./dom.js').View<SolverStatus[]>} */
export function solversPanel() {
  const list = table(columns, (solver) => `${solver.game}/${solver.name}`, '');
  const element = panel('solvers', 'Solvers', [el('a', { href: solversLink }, 'Builds and runs')], list.element);
  return {
    element,
    update(solvers) {
      show(element, solvers.length > 0);
      list.update(solvers);
    },
  };
}
