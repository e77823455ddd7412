// @ts-check
// The table of problems. The farm sorts, filters and pages it, so its size costs the browser nothing.

import { el, keyedList, setAttribute, setText, show } from './dom.js';
import { ago, duration, points, whole } from './format.js';
import { describeState, fullName, menu, panel } from './parts.js';
import { problemLink, replayLink } from './routes.js';
import { describeGap, grouped } from './scores.js';
import { pauseButton, priorityField } from './steering.js';
import { table, text } from './table.js';
import { thumbnail } from './thumbnails.js';

/** @typedef {import('./types.js').Row & {now: string, severalGames: boolean}} ShownRow */
/** @typedef {{filter: string, game: string, state: string, sort: string, offset: string}} Listing */

/** @type {[string, string][]} */
const states = [['', 'Any state'], ['active', 'Active'], ['unsolved', 'Unsolved'], ['behind', 'Behind the known score'], ['resting', 'Getting no jobs'], ['failing', 'Failing']];

/** @param {HTMLElement} cell */
function nameCell(cell) {
  const [link, aside] = [el('a'), el('small')];
  const picture = thumbnail();
  cell.append(el('div', {}, link, aside), picture.element);
  return (/** @type {ShownRow} */ row) => {
    picture.update(row);
    setText(link, row.name);
    setAttribute(link, 'title', row.name);
    setAttribute(link, 'href', problemLink(fullName(row)));
    setText(aside, [row.severalGames && row.game, row.parts > 1 && `${row.solved} of ${row.parts} parts`, row.outcome].filter(Boolean).join(' · '));
  };
}

/** @param {HTMLElement} cell */
function replayCell(cell) {
  const link = cell.appendChild(el('a', {}, 'Replay'));
  return (/** @type {ShownRow} */ row) => {
    setAttribute(link, 'href', replayLink(fullName(row)));
    show(link, row.replayable && row.solved > 0);
  };
}

/**
 * @param {ShownRow} row
 * @returns {import('./table.js').Description}
 */
function describeToGain({ to_gain }) {
  if (to_gain === undefined) return { text: '–', tone: 'muted', title: 'This problem has no known score.' };
  return { text: points(to_gain), tone: to_gain > 0 ? 'warning' : 'muted', title: 'The points that you gain if you reach the known score.' };
}

/**
 * @param {ShownRow} row
 * @returns {import('./table.js').Description}
 */
function describeKnown({ known, gap }) {
  const { text, tone } = describeGap(gap);
  return { text: grouped(known), tone: 'muted', remark: gap && (tone === 'warning' ? `${text} behind` : text) };
}

const submitTones = { unsent: 'warning', pending: 'muted', accepted: 'good', refused: 'bad' };

/**
 * @param {ShownRow} row
 * @returns {import('./table.js').Description}
 */
function describeSubmitted({ submitted, submit_reason, mismatch }) {
  if (!submitted) return { text: '–', tone: 'muted' };
  const remark = mismatch && `official ${grouped(mismatch.official)}\nours ${grouped(mismatch.score)}`;
  return { text: submitted, tone: mismatch ? 'bad' : submitTones[submitted], remark, title: submit_reason };
}

/**
 * @param {(key: string, label: string, first: string) => Node} sorter
 * @returns {import('./table.js').Column<ShownRow>[]}
 */
const columns = (sorter) => [
  { heading: sorter('name', 'Problem', 'name'), kind: 'name', cell: nameCell },
  { heading: sorter('to_gain', 'Points to gain', '-to_gain'), kind: 'number score known to-gain', cell: text(describeToGain) },
  { heading: sorter('score', 'Best', '-score'), kind: 'number score best', cell: text((row) => grouped(row.score)) },
  { heading: sorter('gap', 'Known and gap', '-gap'), kind: 'number known stacked wide-only', cell: text(describeKnown) },
  {
    heading: sorter('improved', 'Last new best', '-improved'), kind: 'when stacked wide-only',
    cell: text((row) => (row.improved ? { text: ago(row.improved, row.now), remark: row.strategy } : { text: '–', tone: 'muted' })),
  },
  { heading: sorter('cpu', 'CPU', '-cpu'), kind: 'number cpu wide-only', cell: text((row) => duration(row.cpu_seconds)) },
  { heading: sorter('state', 'State', '-state'), kind: 'condition', cell: text(describeState) },
  { heading: 'Submitted', kind: 'submitted stacked', cell: text(describeSubmitted) },
  { heading: 'Priority', kind: 'action wide-only', cell: priorityField },
  { heading: '', kind: 'action wide-only', cell: pauseButton },
  { heading: '', kind: 'action replay wide-only', cell: replayCell },
];

/**
 * @param {Listing} listing which change keeps current
 * @param {(changes: Partial<Listing>) => void} change
 * @returns {import('./dom.js').View<import('./types.js').Overview>}
 */
export function problemList(listing, change) {
  /** @type {Map<string, HTMLElement>} */
  const sorters = new Map();
  const list = table(columns((key, label, first) => {
    const button = el('button', { 'data-sort': key }, label);
    button.addEventListener('click', () => change({ sort: listing.sort !== first ? first : first === key ? `-${key}` : key, offset: '' }));
    sorters.set(key, button);
    return button;
  }), fullName, 'No problem matches.');

  const filter = el('input', { id: 'filter', type: 'search', placeholder: 'Filter by name', 'aria-label': 'Filter by name', value: listing.filter });
  filter.addEventListener('input', () => change({ filter: filter.value, offset: '' }));
  const state = menu('State', states, listing.state, (chosen) => change({ state: chosen, offset: '' }));
  const game = menu('Game', [], '', (chosen) => change({ game: chosen, offset: '' }));
  const setGames = keyedList(game, (/** @type {string} */ name) => name, () => {
    const option = el('option');
    return { element: option, update: (name) => (setText(option, name || 'Any game'), setAttribute(option, 'value', name)) };
  });

  const [range, previous, next] = [el('span', { class: 'muted' }), el('button', { id: 'previous' }, 'Previous'), el('button', { id: 'next' }, 'Next')];
  const pager = el('footer', {}, range, previous, next);
  const element = panel('problems', 'Problems', [filter, game, state], list.element, pager);
  return {
    element,
    update({ rows, games, now, offset, page_size, matching }) {
      list.update(rows.map((row) => ({ ...row, now, severalGames: games.length > 1 })));
      element.classList.toggle('none-known', !games.some((total) => total.to_gain !== undefined));
      element.classList.toggle('none-replayable', !rows.some((row) => row.replayable));
      element.classList.toggle('none-submitted', !rows.some((row) => row.submitted));
      for (const [key, button] of sorters) {
        const direction = { [key]: 'ascending', [`-${key}`]: 'descending' }[listing.sort];
        setAttribute(/** @type {Element} */ (button.parentElement), 'aria-sort', direction ?? null);
      }
      setGames([...new Set(['', ...games.map((total) => total.game), listing.game])]);
      if (game.value !== listing.game) game.value = listing.game;
      show(game, games.length > 1 || listing.game !== '');

      show(pager, matching > page_size);
      setText(range, `${whole(offset + 1)}–${whole(offset + rows.length)} of ${whole(matching)}`);
      // A button that is disabled outright would drop the focus.
      setAttribute(previous, 'aria-disabled', String(offset === 0));
      setAttribute(next, 'aria-disabled', String(offset + page_size >= matching));
      previous.onclick = () => change({ offset: String(Math.max(0, offset - page_size)) });
      next.onclick = () => change({ offset: String(offset + page_size) });
    },
  };
}
