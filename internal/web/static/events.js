// @ts-check
// Each replication event beside its weight: lately, and in all.

import { el, setText } from './dom.js';
import { duration, percent, rounded } from './format.js';
import { panel } from './parts.js';
import { table, text } from './table.js';

/** @typedef {import('./types.js').Detail} Detail */

/** @type {import('./table.js').Column<{event: import('./types.js').ReplicationEvent, detail: Detail}>[]} */
const columns = [
  { heading: 'Event', cell: text(({ event, detail }) => ({ text: event.name, title: `games.${detail.problem.game}.replicate.${event.name}: ${event.help}` })) },
  { heading: 'Weight', kind: 'number score', cell: text(({ event }) => String(event.weight)) },
  { heading: 'Copies', kind: 'number wide-only', cell: text(({ event }) => rounded(event.overall.copies)) },
  { heading: 'Copies/CPU-s', kind: 'number', cell: text(({ event, detail }) => rounded(event.recent.copies / detail.recent.cpu_seconds)) },
  { heading: 'overall', kind: 'overall', cell: text(({ event, detail }) => rounded(event.overall.copies / detail.overall.cpu_seconds)) },
  { heading: 'Parents', kind: 'number', cell: text(({ event, detail }) => percent(event.recent.parents_met / detail.recent.parents)) },
  { heading: 'overall', kind: 'overall wide-only', cell: text(({ event, detail }) => percent(event.overall.parents_met / detail.overall.parents)) },
];

/** @returns {import('./dom.js').View<Detail>} */
export function eventsPanel() {
  const list = table(columns, ({ event }) => event.name, 'This game has no events.');
  const legend = el('span', { class: 'muted' });
  return {
    element: panel('events', 'Replication events', [legend], list.element),
    update(detail) {
      setText(legend, detail.recent.cpu_seconds ? `rates over the last ${duration(detail.recent.cpu_seconds)} of CPU` : 'no recent work');
      list.update(detail.events.map((event) => ({ event, detail })));
    },
  };
}
