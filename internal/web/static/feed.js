// @ts-check
// The latest bests of all problems.

import { el, keyedList, setAttribute, setText, show } from './dom.js';
import { clock } from './format.js';
import { fullName, panel } from './parts.js';
import { problemLink } from './routes.js';
import { change, grouped } from './scores.js';

/** @typedef {import('./types.js').NewBest & {now: string}} ShownBest */

/** @returns {import('./dom.js').View<ShownBest>} */
function entry() {
  const [link, score, finder, gain] = [el('a'), el('b'), el('small'), el('small', { class: 'good' })];
  return {
    element: el('li', {}, link, score, finder, gain),
    update(best) {
      const at = Date.parse(best.at);
      const who = [best.origin.strategy, best.origin.worker].filter(Boolean).join(' on ');
      setText(link, best.part ? `${best.name}, part ${best.part}` : best.name);
      setAttribute(link, 'href', problemLink(fullName(best), best.part));
      setAttribute(link, 'title', fullName(best));
      setText(score, grouped(best.score));
      setText(finder, `${clock(at, Date.parse(best.now) - at)} · ${who}`);
      setAttribute(finder, 'title', who);
      setText(gain, best.before ? change(best.before, best.score) : 'first answer');
    },
  };
}

/** @returns {import('./dom.js').View<import('./types.js').Overview>} */
export function feedPanel() {
  const [list, empty] = [el('ol'), el('p', { class: 'empty' }, 'No answer yet.')];
  const setBests = keyedList(list, (best) => JSON.stringify([best.game, best.name, best.part, best.hash]), entry);
  return {
    element: panel('feed', 'New bests', [], list, empty),
    update({ new_bests, now }) {
      setBests(new_bests.map((best) => ({ ...best, now })));
      show(empty, new_bests.length === 0);
    },
  };
}
