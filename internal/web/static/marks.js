// @ts-check
// The changes of settings on a chart: a numbered line for each, and a list of the latest.

import { el, keyedList, setText, show } from './dom.js';

/** @typedef {{x: number, text: string}} Mark */
/** @typedef {Mark & {number: number}} NumberedMark */

const maxListed = 3;

/** @param {import('./types.js').NamedChange} change */
export const changeText = ({ what, by }) => `${what} (${by})`;

export function marks() {
  const [lines, list] = [el('div', { class: 'marks', 'aria-hidden': 'true' }), el('ul', { class: 'changes', 'aria-label': 'Latest changes of settings' })];
  const keyOf = (/** @type {NumberedMark} */ mark) => String(mark.number);
  const setLines = keyedList(lines, keyOf, () => {
    const number = el('i');
    const line = el('span', {}, number);
    return { element: line, update: (mark) => (setText(number, String(mark.number)), (line.style.left = `${mark.x}%`)) };
  });
  const setList = keyedList(list, keyOf, () => {
    const [number, text] = [el('i'), el('span')];
    return { element: el('li', {}, number, text), update: (mark) => (setText(number, String(mark.number)), setText(text, mark.text)) };
  });
  return {
    lines,
    list,
    /** @param {Mark[]} all in order of time */
    update(all) {
      const numbered = all.map((mark, i) => ({ ...mark, number: i + 1 }));
      setLines(numbered);
      setList(numbered.slice(-maxListed));
      show(list, all.length > 0);
    },
  };
}
