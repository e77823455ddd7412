// @ts-check
// Small pictures of the bests. Each costs the farm a run of the game's renderer, so only
// those on the screen are asked for, one at a time, with the farm left idle half of the time.

import { apiURL } from './api.js';
import { el, setAttribute, show } from './dom.js';
import { fullName } from './parts.js';
import { loadImage } from './pictures.js';
import { problemLink } from './routes.js';

/** How long a thumbnail stays, in milliseconds, although its problem has a new best. */
const minAge = 10_000;

/** @typedef {{element: HTMLElement, wanted: string, shown: string, shownAt: number, loading?: AbortController}} Thumbnail */

/** @type {WeakMap<Element, Thumbnail>} */
const thumbnails = new WeakMap();
/** @type {Set<Thumbnail>} */
const onScreen = new Set();
let busy = false;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const each = /** @type {Thumbnail} */ (thumbnails.get(target));
    if (isIntersecting) {
      onScreen.add(each);
    } else {
      onScreen.delete(each);
      each.loading?.abort();
    }
  }
  loadNext();
});

async function loadNext() {
  if (busy) return;
  for (const each of onScreen) if (!each.element.isConnected) onScreen.delete(each);
  const began = performance.now();
  const due = [...onScreen].filter((each) => each.wanted !== each.shown && (!each.shown || began - each.shownAt > minAge));
  const [next] = due.sort((a, b) => a.shownAt - b.shownAt);
  if (!next) return;
  busy = true;
  await load(next);
  setTimeout(() => {
    busy = false;
    loadNext();
  }, performance.now() - began);
}

/** @param {Thumbnail} each */
async function load(each) {
  const url = each.wanted;
  each.loading = new AbortController();
  const image = await loadImage(url, '', each.loading.signal);
  if (each.loading.signal.aborted) return;
  each.shown = url;
  each.shownAt = performance.now();
  each.element.replaceChildren(image ?? '!');
  setAttribute(each.element, 'title', image ? null : "The best cannot be drawn. The problem's page says why.");
}

/** @returns {import('./dom.js').View<import('./types.js').Row>} */
export function thumbnail() {
  // The name beside it links to the same page, so a click here is only a shortcut.
  const element = el('span', { class: 'thumbnail', 'aria-hidden': 'true' });
  /** @type {Thumbnail} */
  const each = { element, wanted: '', shown: '', shownAt: 0 };
  thumbnails.set(element, each);
  return {
    element,
    update(row) {
      const hasPicture = Boolean(row.picture_version) && row.solved > 0;
      show(element, hasPicture);
      if (!hasPicture) return;
      element.onclick = () => location.assign(problemLink(fullName(row)));
      // The farm ignores v, which is there to make the browser ask again.
      each.wanted = apiURL('picture', { name: fullName(row), v: [row.picture_version, row.improved, row.score].join() });
      observer.observe(element);
      loadNext();
    },
  };
}
