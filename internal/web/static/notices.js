// @ts-check
// The panel that shows the results of actions. It stays until it is closed.

import { el, setText, show } from './dom.js';

const maxNoticesPerTone = 100;

const [summary, list, close] = [el('h2', { role: 'status' }), el('ul', { tabindex: '0' }), el('button', {}, 'Close')];
const box = el('aside', { id: 'notices', class: 'panel', 'aria-label': 'Results', hidden: '' }, el('header', {}, summary, close), list);
document.body.append(box);

function dismiss() {
  list.replaceChildren();
  show(box, false);
}

close.addEventListener('click', dismiss);
addEventListener('keydown', (event) => event.key === 'Escape' && dismiss());

/**
 * Starts the report of a new action. Earlier results move to the back.
 * @param {string} text
 */
export function report(text) {
  for (const item of list.children) item.classList.add('earlier');
  announce(text);
}

/** @param {string} text */
export function announce(text) {
  setText(summary, text);
  show(box, true);
}

/**
 * The latest comes first, after any errors. A flood of successes pushes no error out.
 * @param {'good' | 'muted' | 'warning' | 'bad'} tone
 * @param {import('./dom.js').Child} subject
 * @param {string} text
 */
export function note(tone, subject, text) {
  list.prepend(el('li', { 'data-tone': tone }, el('b', {}, subject), el('span', { class: tone }, text)));
  list.querySelectorAll(`[data-tone=${tone}]`)[maxNoticesPerTone]?.remove();
}
