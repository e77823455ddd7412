// @ts-check
// The log of the solvers' runs, and one run's standard error.

import { el, setText, show } from './dom.js';
import { duration } from './format.js';
import { panel } from './parts.js';
import { grouped } from './scores.js';
import { table, text } from './table.js';

/** @typedef {import('./types.js').Run} Run */

/** @param {Record<string, string>} [setting] */
export const settingText = (setting = {}) => Object.entries(setting).map(([name, value]) => `${name}=${value}`).join(' ');

/** @type {Record<string, string>} */
const tones = { running: 'state active', done: 'muted', stopped: 'muted' };

/** @returns {import('./dom.js').View<Run[]>} */
export function runsPanel() {
  const [title, stderr] = [el('h3'), el('pre', { tabindex: '0' })];
  const output = el('div', { id: 'run-output', hidden: '' }, title, stderr);
  /** @type {Run | undefined} */
  let chosen;

  /** @param {Run} run */
  function choose(run) {
    chosen = run;
    setText(title, `Run ${run.id}: ${run.error ?? run.outcome}`);
    setText(stderr, run.stderr ?? 'It has written nothing to standard error.');
    show(output, true);
  }

  /** @param {HTMLElement} cell */
  function idCell(cell) {
    const button = cell.appendChild(el('button', { title: 'Show what it wrote to standard error' }));
    return (/** @type {Run} */ run) => {
      setText(button, String(run.id));
      button.onclick = () => choose(run);
    };
  }

  /** @type {import('./table.js').Column<Run>[]} */
  const columns = [
    { heading: 'Run', kind: 'action', cell: idCell },
    { heading: 'Problem', cell: text((run) => ({ text: run.problem, remark: run.part })) },
    { heading: 'Solver', kind: 'wide-only', cell: text((run) => ({ text: run.solver, remark: run.build.slice(0, 6) })) },
    { heading: 'Purpose', kind: 'wide-only', cell: text(({ purpose, stage }) => ({ text: purpose ?? '–', remark: stage && `${stage.from.toFixed(2)}–${stage.to.toFixed(2)}` })) },
    { heading: 'Time', kind: 'number wide-only', cell: text((run) => duration(run.seconds)) },
    { heading: 'Score', kind: 'number score', cell: text((run) => grouped(run.score_text)) },
    { heading: 'Outcome', cell: text((run) => ({ text: run.outcome, tone: tones[run.outcome] ?? 'bad', title: run.error })) },
    { heading: 'Parameters', kind: 'roomy-only hash', cell: text((run) => ({ text: settingText(run.parameters), title: `seed ${run.seed}` })) },
  ];
  const list = table(columns, (run) => String(run.id), 'No solver has run yet.');
  return {
    element: panel('runs', 'Latest runs', [], output, list.element),
    update(runs) {
      list.update([...runs].reverse());
      const latest = runs.find((run) => run.id === chosen?.id);
      if (latest) choose(latest);
    },
  };
}
