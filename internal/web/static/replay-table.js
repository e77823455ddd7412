// @ts-check
// A frame's table, beside the board.

import { setText } from './dom.js';
import { element } from './replay-dom.js';

export class Table {
  #table = element('table', '');
  root = Object.assign(element('div', 'table', this.#table), { hidden: true, tabIndex: 0 });
  /** @type {string[][]} */
  #shown = [];
  #widest = 0;

  /** @param {string[][]} rows with the headings first */
  show(rows) {
    if (rows === this.#shown || rows.length + this.#shown.length === 0) return;
    this.#shown = rows;
    this.root.hidden = false;
    const lines = this.#table.children;
    while (lines.length > rows.length) lines[rows.length].remove();
    while (lines.length < rows.length) this.#table.append(element('tr', ''));
    rows.forEach((row, i) => {
      const cells = lines[i].children;
      while (cells.length > row.length) cells[row.length].remove();
      while (cells.length < row.length) lines[i].append(element(i === 0 ? 'th' : 'td', ''));
      row.forEach((text, column) => setText(cells[column], text));
    });
    // The table only grows, or the board would jump as the figures change.
    this.#widest = Math.max(this.#widest, this.#table.offsetWidth);
    this.#table.style.minWidth = `${this.#widest}px`;
  }
}
