// @ts-check
// What each strategy has cost and gained on a problem.

import { duration, rounded, whole } from './format.js';
import { panel } from './parts.js';
import { grouped } from './scores.js';
import { bar, table, text } from './table.js';

/** @type {import('./table.js').Column<import('./types.js').StrategyYield & {greatest: number}>[]} */
const columns = [
  { heading: 'Strategy', cell: text((strategy) => strategy.name) },
  { heading: 'Score gained', kind: 'number score', cell: text((strategy) => grouped(strategy.gain)) },
  { heading: '', kind: 'gauge wide-only', cell: bar((strategy) => Number(strategy.gain) / (strategy.greatest || 1)) },
  { heading: 'New bests', kind: 'number', cell: text((strategy) => whole(strategy.bests)) },
  { heading: 'CPU', kind: 'number', cell: text((strategy) => duration(strategy.cpu_seconds)) },
  { heading: 'Steps', kind: 'number', cell: text((strategy) => rounded(strategy.steps)) },
];

/** @returns {import('./dom.js').View<import('./types.js').Detail>} */
export function strategiesPanel() {
  const list = table(columns, (strategy) => strategy.name, 'No job has ended yet.');
  return {
    element: panel('strategies', 'Gains by strategy', [], list.element),
    update({ strategies }) {
      const greatest = Math.max(...strategies.map((strategy) => Number(strategy.gain)));
      list.update(strategies.map((strategy) => ({ ...strategy, greatest })));
    },
  };
}
