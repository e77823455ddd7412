// @ts-check
// Each replication event beside its weight: lately, and in all.

import { el, setText, show } from './dom.js';
import { duration, rounded } from './format.js';
import { panel } from './parts.js';
import { weightsLink } from './routes.js';
import { table, text } from './table.js';

/** @typedef {import('./types.js').Detail} Detail */

/**
 * These are not written as percentages, which a reader would add up.
 * @param {number} share
 */
const ofHundred = (share) => (Number.isFinite(share) ? `${(100 * share).toFixed(share > 0 && share < 0.01 ? 1 : 0)} of 100` : '–');

/** @type {import('./table.js').Column<{event: import('./types.js').ReplicationEvent, detail: Detail}>[]} */
const columns = [
  { heading: 'Event', cell: text(({ event }) => ({ text: event.name, title: event.help })) },
  { heading: 'Weight', kind: 'number score', cell: text(({ event }) => String(event.weight)) },
  { heading: 'Parents with it', kind: 'number', cell: text(({ event, detail }) => ofHundred(event.recent.parents_met / detail.recent.parents)) },
  { heading: 'all time', kind: 'overall wide-only', cell: text(({ event, detail }) => ofHundred(event.overall.parents_met / detail.overall.parents)) },
  { heading: 'Copies a second', kind: 'number', cell: text(({ event, detail }) => rounded(event.recent.copies / detail.recent.cpu_seconds)) },
  { heading: 'all time', kind: 'overall wide-only', cell: text(({ event, detail }) => rounded(event.overall.copies / detail.overall.cpu_seconds)) },
];

/** @returns {import('./dom.js').View<Detail>} */
export function eventsPanel() {
  const list = table(columns, ({ event }) => event.name, 'This game has no events.');
  const [edit, period] = [el('a', { href: weightsLink }, 'Edit the weights'), el('span')];
  const note = el('p', { class: 'note' },
    'A parent is an attempt that the search chose to continue. One parent can have several events. A weight makes extra copies of the attempts with its event. ', period);
  return {
    element: panel('events', 'Replication events', [edit], note, list.element),
    update(detail) {
      setText(period, detail.recent.cpu_seconds ? `The figures cover the last ${duration(detail.recent.cpu_seconds)} of CPU time.` : 'No job has ended lately.');
      for (const part of [edit, note]) show(part, detail.events.length > 0);
      list.update(detail.events.map((event) => ({ event, detail })));
    },
  };
}
