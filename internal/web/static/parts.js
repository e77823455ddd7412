// @ts-check
// Small pieces that several pages use.

import { el, setAttribute, setText } from './dom.js';

/**
 * @param {string} id empty if a page may have several
 * @param {string} title
 * @param {import('./dom.js').Child[]} aside what stands beside the title
 * @param {import('./dom.js').Child[]} content
 */
export function panel(id, title, aside, ...content) {
  return el('section', { ...(id && { id }), class: 'panel', 'aria-label': title }, el('header', {}, el('h2', {}, title), ...aside), ...content);
}

/**
 * @param {string} title
 * @param {string} introduction
 */
export const pageHeading = (title, introduction) => el('div', { class: 'introduction' }, el('h1', {}, title), el('p', { class: 'muted' }, introduction));

/**
 * A number with its name above and a remark below.
 * @param {string} label
 */
export function figure(label) {
  const [value, note] = [el('strong'), el('small')];
  return {
    element: el('div', { class: 'figure' }, el('span', {}, label), value, note),
    /**
     * @param {string} text
     * @param {string} [remark]
     * @param {string} [tone]
     */
    set(text, remark = '', tone = '') {
      setText(value, text);
      setText(note, remark);
      setAttribute(value, 'class', text.length > 14 ? `long ${tone}` : tone);
    },
  };
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} choices
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function menu(label, choices, chosen, choose) {
  const select = el('select', { 'aria-label': label }, ...choices.map(([value, text]) => el('option', { value }, text)));
  select.value = chosen;
  select.addEventListener('change', () => choose(select.value));
  return select;
}

/** @param {{game: string, name: string}} row */
export const fullName = (row) => `${row.game}/${row.name}`;

/** Shorter or plainer words for some of the reasons why a problem gets no jobs. */
const restTexts = new Map([
  ['set aside after failures', 'set aside'],
  ['no strategy suits it', 'needs a solver'],
  ['not under the current rules', 'the rules cannot load it'],
]);

/** @param {import('./types.js').Row} row */
export function describeState(row) {
  if (row.rest === 'target reached') return { text: 'target reached', tone: 'state good' };
  if (row.rest && ['paused', 'removed', 'not in this run', 'its solvers have nothing new to try'].includes(row.rest)) return { text: row.rest, tone: 'state muted' };
  if (row.rest || row.failing) return { text: restTexts.get(row.rest ?? '') ?? row.rest ?? 'failing', tone: 'state bad' };
  return row.score === undefined ? { text: 'unsolved', tone: 'state warning' } : { text: 'active', tone: 'state active' };
}
