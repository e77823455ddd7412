// @ts-check
// Makes and measures the viewer's elements. Text only ever becomes text.

import { el, svg } from './dom.js';

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} name its class, less 'replay-'
 * @param {...(Node | string)} children
 */
export function element(tag, name, ...children) {
  return el(tag, name ? { class: `replay-${name}` } : {}, ...children);
}

/** @param {HTMLElement} node @param {string} text also its tooltip */
export function label(node, text) {
  if (node.title !== text) node.title = node.ariaLabel = text;
}

/** @param {string} path on a grid of 24 by 24 */
export function icon(path) {
  return svg('svg', { viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: path }));
}

/**
 * Resolves once the viewer's style sheet has loaded, or has failed to.
 * @returns {Promise<unknown>}
 */
export function styled() {
  const href = new URL('replay.css', import.meta.url).href;
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return Promise.resolve();
  return new Promise((settled) => {
    const link = Object.assign(document.createElement('link'), { rel: 'stylesheet', href, onload: settled });
    link.onerror = () => settled(link.remove());
    document.head.append(link);
  });
}

/**
 * Reports an element's size in the screen's own pixels, now and as it changes.
 * @param {HTMLElement} box
 * @param {AbortSignal} signal
 * @param {(width: number, height: number) => void} resized
 */
export function watchSize(box, signal, resized) {
  const observer = new ResizeObserver(([{ contentRect, devicePixelContentBoxSize }]) => {
    // The exact size depends on where the box lies, but not every browser knows it.
    const exact = devicePixelContentBoxSize?.[0];
    /** @param {number} length @param {number} [pixels] */
    const whole = (length, pixels = NaN) => (Math.abs(pixels - length * devicePixelRatio) <= 1 ? pixels : Math.round(length * devicePixelRatio));
    resized(whole(contentRect.width, exact?.inlineSize), whole(contentRect.height, exact?.blockSize));
  });
  // A window may move to a screen of another density, and keep its size.
  const observe = () => {
    observer.disconnect();
    observer.observe(box);
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', observe, { signal, once: true });
  };
  observe();
  signal.addEventListener('abort', () => observer.disconnect());
}
