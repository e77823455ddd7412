// @ts-check
// What the farm has learnt of one solver's parameters.

import { el, setText, show } from './dom.js';
import { counted, percent } from './format.js';
import { panel } from './parts.js';
import { settingText } from './runs.js';
import { bar, table, text } from './table.js';

/** @type {import('./table.js').Column<import('./types.js').Finding>[]} */
const columns = [
  { heading: 'Parameter', cell: text((finding) => finding.name) },
  { heading: 'Default', kind: 'number wide-only', cell: text((finding) => finding.default) },
  { heading: 'Best', kind: 'number score', cell: text((finding) => finding.best) },
  { heading: 'Likely range', cell: text((finding) => (finding.pinned ? { text: 'pinned', tone: 'muted' } : finding.likely)) },
  { heading: 'Importance', kind: 'number', cell: text((finding) => (finding.pinned ? '–' : percent(finding.importance))) },
  { heading: '', kind: 'gauge wide-only', cell: bar((finding) => (finding.pinned ? NaN : finding.importance)) },
];

/** @type {import('./table.js').Column<[string, Record<string, string>]>[]} */
const problemColumns = [
  { heading: 'Problem', cell: text(([name]) => name) },
  { heading: 'Its own values', kind: 'hash', cell: text(([, setting]) => settingText(setting)) },
];

/** @returns {import('./dom.js').View<import('./types.js').SolverParameters>} */
export function parametersPanel() {
  const subject = el('span', { class: 'muted' });
  const [findings, problems] = [table(columns, (finding) => finding.name, ''), table(problemColumns, ([name]) => name, '')];
  const element = panel('', 'Parameters', [subject], findings.element, problems.element);
  element.classList.add('parameters');
  return {
    element,
    update(solver) {
      setText(subject, `${solver.solver}, after ${counted(solver.trials, 'trial')}`);
      findings.update(solver.parameters);
      problems.update(Object.entries(solver.problems ?? {}));
      show(problems.element, solver.problems !== undefined);
    },
  };
}
