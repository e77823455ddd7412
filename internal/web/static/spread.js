// @ts-check
// How a population's scores are spread.

import { el, keyedList, setAttribute, setText, show } from './dom.js';
import { counted, whole } from './format.js';
import { panel } from './parts.js';
import { grouped } from './scores.js';

/** @returns {import('./dom.js').View<import('./types.js').Detail>} */
export function spreadPanel() {
  const [count, lowest, highest] = [el('span', { class: 'muted' }), el('span'), el('span')];
  const bins = el('div', { class: 'bins' });
  const drawing = el('div', { class: 'histogram' }, bins, el('div', { class: 'times' }, lowest, el('span', { class: 'wide-only' }, 'members by score'), highest));
  const empty = el('p', { class: 'empty' }, 'No member has a score yet.');
  const setBins = keyedList(bins, (/** @type {import('./types.js').Bin & {tallest: number}} */ bin) => bin.from, () => {
    const filled = el('span');
    const column = el('div', { role: 'img' }, filled);
    return {
      element: column,
      update({ from, to, members, tallest }) {
        const description = `${counted(members, 'member')} at ${grouped(from)}${from === to ? '' : ` to ${grouped(to)}`}`;
        for (const attribute of ['title', 'aria-label']) setAttribute(column, attribute, description);
        filled.style.height = `${members && Math.max(2, (100 * members) / tallest)}%`;
      },
    };
  });
  return {
    element: panel('spread', 'Population', [count], el('p', { class: 'note' }, 'The members are the attempts that the search keeps. Similar ones share a niche.'), drawing, empty),
    update({ spread }) {
      setText(count, `${counted(spread.members, 'member')}, ${counted(spread.niches, 'niche')}${spread.unscored ? `, ${whole(spread.unscored)} with no score` : ''}`);
      const tallest = Math.max(...spread.bins.map((bin) => bin.members));
      setBins(spread.bins.map((bin) => ({ ...bin, tallest })));
      setText(lowest, grouped(spread.bins.at(0)?.from));
      setText(highest, grouped(spread.bins.at(-1)?.to));
      show(drawing, spread.bins.length > 0);
      show(empty, spread.bins.length === 0);
    },
  };
}
