// @ts-check
// Tables that reuse their rows and cells, so that an update loses no focus or selection.

import { el, keyedList, setAttribute, setText, show } from './dom.js';

/**
 * @template Item
 * @typedef {object} Column
 * @property {string | Node} heading
 * @property {string} [kind] the classes of its cells
 * @property {(cell: HTMLElement) => (item: Item) => void} cell fills a cell, and returns what updates it
 */

/**
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {(item: Item) => string} keyOf
 * @param {string} whenEmpty
 */
export function table(columns, keyOf, whenEmpty) {
  const body = el('tbody');
  const head = el('tr', {}, ...columns.map((column) => el('th', { scope: 'col', class: column.kind ?? '' }, column.heading)));
  const grid = el('table', {}, el('thead', {}, head), body);
  const empty = el('p', { class: 'empty' }, whenEmpty);
  const setRows = keyedList(body, keyOf, () => {
    const cells = columns.map((column) => el('td', { class: column.kind ?? '' }));
    const updates = columns.map((column, i) => column.cell(cells[i]));
    return { element: el('tr', {}, ...cells), update: (item) => updates.forEach((update) => update(item)) };
  });
  return {
    element: el('div', { class: 'scroller' }, grid, empty),
    /** @param {Item[]} items */
    update(items) {
      setRows(items);
      show(grid, items.length > 0);
      show(empty, items.length === 0);
    },
  };
}

/** @typedef {{text: string, tone?: string, remark?: string, title?: string}} Description */

/**
 * A cell of text, followed by a quieter remark.
 * @template Item
 * @param {(item: Item) => string | Description} describe
 * @returns {Column<Item>['cell']}
 */
export function text(describe) {
  return (cell) => {
    const [main, aside] = [el('span'), el('small')];
    cell.append(main, aside);
    return (item) => {
      const described = describe(item);
      /** @type {Description} */
      const { text, tone, remark, title } = typeof described === 'string' ? { text: described } : described;
      setText(main, text);
      setText(aside, remark ?? '');
      setAttribute(main, 'class', tone ?? null);
      setAttribute(cell, 'title', title ?? null);
    };
  };
}

/**
 * A cell with a bar.
 * @template Item
 * @param {(item: Item) => number} shareOf from 0 to 1, or NaN for no bar
 * @returns {Column<Item>['cell']}
 */
export function bar(shareOf) {
  return (cell) => {
    const filled = el('span');
    const track = cell.appendChild(el('span', { class: 'bar' }, filled));
    return (item) => {
      const share = shareOf(item);
      show(track, !Number.isNaN(share));
      filled.style.width = `${Math.round(100 * Math.max(0, Math.min(1, share || 0)))}%`;
    };
  };
}
