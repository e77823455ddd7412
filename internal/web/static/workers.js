// @ts-check
// The farm's speed, and its workers.

import { el, setText } from './dom.js';
import { counted, duration, rounded, whole } from './format.js';
import { figure, panel } from './parts.js';
import { table, text } from './table.js';

/** @typedef {import('./types.js').WorkerStatus} WorkerStatus */

/** Steps are counted as jobs end, so a shorter window would jump about. */
const speedWindow = 20_000;

function speedometer() {
  /** @type {{at: number, steps: number}[]} */
  let samples = [];
  return (/** @type {number} */ at, /** @type {number} */ steps) => {
    // A new revision takes its problem's steps off the count.
    samples = [...samples.filter((sample) => at - sample.at < speedWindow && sample.steps <= steps), { at, steps }];
    const elapsed = at - samples[0].at;
    return elapsed < 1000 ? NaN : (1000 * (steps - samples[0].steps)) / elapsed;
  };
}

/** @type {import('./table.js').Column<WorkerStatus>[]} */
const columns = [
  { heading: 'Worker', kind: 'name', cell: text((worker) => ({ text: worker.id, title: worker.id, remark: worker.reason ?? worker.note })) },
  { heading: 'Threads', kind: 'number', cell: text((worker) => whole(worker.threads)) },
  { heading: 'Speed', kind: 'number', cell: text((worker) => ({ text: rounded(worker.steps / worker.cpu_seconds), title: 'steps a second, for each thread' })) },
  { heading: 'State', cell: text((worker) => ({ text: worker.state, tone: worker.reason ? 'state bad' : 'state active' })) },
];

/** @returns {import('./dom.js').View<import('./types.js').Overview>} */
export function workersPanel() {
  const count = el('span', { class: 'muted' });
  const [speed, cpu, jobs] = [figure('Steps a second'), figure('CPU time'), figure('Jobs done')];
  const list = table(columns, (worker) => worker.id, 'No workers.');
  const speedAt = speedometer();
  return {
    element: panel('workers', 'Workers', [count], el('div', { class: 'figures' }, speed.element, cpu.element, jobs.element), list.element),
    update(farm) {
      const listed = farm.worker_list.length < farm.workers ? `, ${farm.worker_list.length} listed` : '';
      setText(count, farm.workers ? `${counted(farm.workers, 'worker')}, ${counted(farm.threads, 'thread')}${listed}` : '');
      speed.set(rounded(speedAt(Date.parse(farm.now), farm.steps)));
      cpu.set(duration(farm.cpu_seconds), `${rounded(farm.steps)} steps`);
      const mishaps = [farm.jobs.failed && `${rounded(farm.jobs.failed)} failed`, farm.jobs.lost && `${rounded(farm.jobs.lost)} lost`];
      jobs.set(rounded(farm.jobs.done), mishaps.filter(Boolean).join(', '));
      list.update(farm.worker_list);
    },
  };
}
