// @ts-check
// Shows one frame at a time with the replay viewer's parts, and tells clicks from drags.

import { fromBase64 } from './api.js';
import { el, setText } from './dom.js';
import { Board } from './replay-board.js';
import { element, watchSize } from './replay-dom.js';
import { listenToGestures } from './replay-gestures.js';
import { paintOverlay } from './replay-overlay.js';
import { applyPatch } from './replay-cache.js';
import { View } from './replay-view.js';

/** @typedef {import('./replay-film.js').Delta} Delta */
/** @typedef {import('./replay-film.js').Film} Film */
/** @typedef {import('./replay-film.js').Point} Point */
/** @typedef {{title: string, outline: Film, serial: number, undos: number, redos: number, frame: Delta}} LiveFrame */

export class Stage {
  #facts = element('dl', 'facts');
  #banner = element('p', 'banner');
  #overlay = el('canvas', { id: 'board', role: 'img', 'aria-label': 'The game’s screen' });
  #stage;
  #view;
  #board;
  #cells;
  /** @type {import('./replay-film.js').Shape[]} */
  #shapes = [];
  #scheduled = false;

  /**
   * @param {Film} outline
   * @param {(at: Point) => void} clicked is given a place in cells
   */
  constructor(outline, clicked) {
    const [view, canvas, { signal }] = [new View(outline), el('canvas'), new AbortController()];
    this.#view = view;
    this.#board = new Board(canvas, outline, view);
    this.#cells = new Uint8Array(outline.cells);
    this.#stage = element('div', 'stage', canvas, this.#overlay, this.#banner);
    this.root = el('section', { class: 'replay-viewer play' }, this.#facts, this.#stage,
      element('p', 'foot', 'Click to play. Drag to move the picture, and scroll or pinch to zoom.'));
    listenToGestures(this.#overlay, {
      pan: (dx, dy) => this.#change(() => view.pan(dx, dy)),
      zoom: (factor, anchor) => this.zoom(factor, anchor),
      point() {},
      fitted: () => view.fitted,
      tap: (at) => clicked(view.pointAt(at)),
    }, signal);
    watchSize(this.#stage, signal, (width, height) => this.#change(() => view.resize(width, height, devicePixelRatio)));
  }

  get busy() {
    return this.#stage.ariaBusy === 'true';
  }

  set busy(waiting) {
    this.#stage.ariaBusy = `${waiting}`;
  }

  /** @param {Delta} frame one that stands alone */
  show({ cells = '', shapes = [], facts = [], score, banner = '' }) {
    this.#facts.replaceChildren(...[['score', score ?? 'none'], ...facts].map(([label, value]) => el('div', {}, el('dt', {}, label), el('dd', {}, value))));
    setText(this.#banner, banner);
    this.#change(() => {
      applyPatch(this.#cells.fill(0), fromBase64(cells));
      this.#shapes = shapes;
    });
  }

  /** @param {number} factor 0 fits the board @param {Point} [anchor] */
  zoom(factor, anchor) {
    this.#change(() => this.#view.zoom(factor, anchor));
  }

  /** @param {() => void} change is made at once, and painted in time */
  #change(change) {
    change();
    if (!this.#scheduled) requestAnimationFrame(() => this.#paint());
    this.#scheduled = true;
  }

  #paint() {
    this.#scheduled = false;
    if (this.#view.width === 0 || this.#view.height === 0) return;
    this.#board.paint(this.#cells);
    paintOverlay(this.#overlay, this.#view, { shapes: this.#shapes });
  }
}
