// @ts-check
// Two of a problem's kept answers, side by side. A game wrote each picture, so it is
// only ever the source of an img element, in which no script runs.

import { apiURL, messageOf, reasonOf, respond } from './api.js';
import { el, keyedList, setAttribute, setText, show } from './dom.js';
import { fullName, panel } from './parts.js';
import { grouped } from './scores.js';

/** @typedef {import('./types.js').Detail} Detail */
/** @typedef {{hash: string, label: string}} Choice an empty hash follows the best */

/** Limits each kind of choice, since the farm can be set to keep thousands of answers. */
const maxChoices = 200;

/**
 * @param {string} url
 * @param {string} alt
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLImageElement | null>} null if it fails or is aborted
 */
export function loadImage(url, alt, signal) {
  return new Promise((resolve) => {
    const image = el('img', { alt, src: url });
    const abort = () => {
      image.removeAttribute('src');
      resolve(null);
    };
    signal.addEventListener('abort', abort);
    image.onerror = () => resolve(null);
    image.onload = () => {
      signal.removeEventListener('abort', abort);
      resolve(image);
    };
  });
}

/**
 * An img element hides the farm's message, so this asks again. The farm remembers a failure.
 * @param {string} url
 * @returns {Promise<unknown>}
 */
const whyNot = (url) => respond(url).then(() => 'the browser cannot show this picture', (error) => error);

/** One picture, which stays until the next has come. */
function frame() {
  const element = el('div', { class: 'picture' });
  let [asked, askedFor, busy] = ['', '', false];
  let loading = new AbortController();
  return {
    element,
    /**
     * @param {string} url
     * @param {string} choice a new one ends the request under way. New bests do not, or a slow picture would never come
     * @param {string} alt
     */
    async load(url, choice, alt) {
      if (url === asked || (busy && choice === askedFor)) return;
      loading.abort();
      loading = new AbortController();
      const { signal } = loading;
      [asked, askedFor, busy] = [url, choice, true];
      setAttribute(element, 'aria-busy', 'true');
      const image = await loadImage(url, alt, signal);
      const failure = image || signal.aborted ? null : await whyNot(url);
      if (signal.aborted) return;
      busy = false;
      if (reasonOf(failure) === 'gone') asked = ''; // The next update tries again.
      setAttribute(element, 'aria-busy', null);
      element.replaceChildren(image ? el('a', { href: url, target: '_blank' }, image) : el('p', { class: 'empty bad' }, messageOf(failure)));
    },
  };
}

/**
 * @param {Detail} detail
 * @returns {Choice[]} the best, the earlier bests from the latest, and the other runners-up
 */
function choicesOf({ history, runners_up }) {
  /** @type {(kind: string, finds: import('./types.js').Find[]) => Choice[]} */
  const listed = (kind, finds) => finds.slice(0, maxChoices).map(({ hash, score, origin }) => ({ hash, label: `${kind}: ${grouped(score)}, by ${origin.strategy}` }));
  const best = listed('Best', history.slice(-1)).map(({ label }) => ({ hash: '', label }));
  const bests = new Set(history.map(({ hash }) => hash));
  return [...best, ...listed('Earlier best', history.slice(0, -1).reverse()), ...listed('Next best', runners_up.filter(({ hash }) => !bests.has(hash)))];
}

/**
 * @param {string} label
 * @param {number} first the place among the choices of the one that it starts with
 * @returns {import('./dom.js').View<Detail>}
 */
function side(label, first) {
  const [menu, picture] = [el('select', { 'aria-label': label }), frame()];
  const element = el('div', { class: 'side' }, menu, picture.element);
  const setOptions = keyedList(menu, (/** @type {Choice} */ choice) => choice.hash, () => {
    const option = el('option');
    return { element: option, update: (choice) => (setText(option, choice.label), setAttribute(option, 'value', choice.hash)) };
  });
  /** @type {Choice | undefined} */
  let chosen;

  /** @param {Detail} detail */
  function update(detail) {
    const choices = choicesOf(detail);
    chosen = choices.find(({ hash }) => hash === chosen?.hash) ?? chosen ?? choices[first];
    show(element, chosen !== undefined);
    if (!chosen) return;
    // The chosen answer stays on the page after the farm has dropped it.
    if (!choices.includes(chosen)) choices.push(chosen);
    setOptions(choices);
    if (menu.value !== chosen.hash) menu.value = chosen.hash;
    menu.onchange = () => {
      chosen = choices.find(({ hash }) => hash === menu.value);
      update(detail);
    };
    const { problem, part, history } = detail;
    const hash = chosen.hash || history[history.length - 1].hash;
    picture.load(apiURL('picture', { name: fullName(problem), part, hash, v: problem.picture_version ?? '' }), chosen.hash, chosen.label);
  }
  return { element, update };
}

/** @returns {import('./dom.js').View<Detail>} */
export function picturesPanel() {
  const sides = [side('First answer', 0), side('Second answer', 1)];
  const element = panel('pictures', 'Pictures', [], el('div', { class: 'sides' }, ...sides.map((view) => view.element)));
  return {
    element,
    update(detail) {
      const hasPictures = Boolean(detail.problem.picture_version) && detail.history.length > 0;
      show(element, hasPictures);
      if (hasPictures) for (const view of sides) view.update(detail);
    },
  };
}
