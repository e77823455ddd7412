// @ts-check
// Paints the cells. It copies pixels itself, and only those of cells that have
// changed: a canvas call for each of 30,000 cells would take several frames.

import { penOf } from './replay-figures.js';
import { flatPixel, Tiles, unknownLook } from './replay-tiles.js';

/** @typedef {import('./replay-film.js').Film} Film */
/** @typedef {import('./replay-view.js').View} View */

/** A picture in memory, with the part of it that is yet to reach its canvas. */
class Sheet {
  #dirty = [Infinity, Infinity, 0, 0];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} width
   * @param {number} height
   */
  constructor(canvas, width, height) {
    this.pen = penOf(Object.assign(canvas, { width, height }));
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  /**
   * @param {number} left
   * @param {number} top
   * @param {number} right
   * @param {number} bottom
   */
  touch(left, top, right, bottom) {
    const dirty = this.#dirty;
    dirty[0] = Math.min(dirty[0], left);
    dirty[1] = Math.min(dirty[1], top);
    dirty[2] = Math.max(dirty[2], right);
    dirty[3] = Math.max(dirty[3], bottom);
  }

  flush() {
    const [left, top, right, bottom] = this.#dirty;
    if (left < right) this.pen.putImageData(this.image, 0, 0, left, top, right - left, bottom - top);
    this.#dirty = [Infinity, Infinity, 0, 0];
  }
}

export class Board {
  #canvas;
  #film;
  #view;
  #flatPixels;
  /** The cells as they were last painted, and where. */
  #painted;
  #layout = '';
  /** @type {Sheet | undefined} */
  #screen;
  /** @type {Sheet | undefined} */
  #miniature;
  /** @type {Tiles | undefined} */
  #tiles;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Film} film
   * @param {View} view
   */
  constructor(canvas, film, view) {
    this.#canvas = canvas;
    this.#film = film;
    this.#view = view;
    this.#flatPixels = Uint32Array.from({ length: 256 }, (_, look) => flatPixel(film.looks[look] ?? unknownLook));
    this.#painted = new Uint8Array(film.cells);
  }

  /** @param {Uint8Array} cells */
  paint(cells) {
    const { width, height, cell, left, top, tiled } = this.#view;
    if (this.#screen?.image.width !== width || this.#screen.image.height !== height) this.#screen = new Sheet(this.#canvas, width, height);
    const layout = [width, height, cell, left, top].join();
    if (tiled) this.#paintTiles(this.#screen, cells, layout !== this.#layout);
    else this.#paintMiniature(this.#screen.pen, cells, layout !== this.#layout);
    this.#layout = layout;
  }

  /**
   * @param {Sheet} screen
   * @param {Uint8Array} cells
   * @param {boolean} afresh
   */
  #paintTiles(screen, cells, afresh) {
    const { width, height, cell, pitch, tip, left, top } = this.#view;
    const [film, painted] = [this.#film, this.#painted];
    if (this.#tiles?.width !== cell) this.#tiles = new Tiles(film.looks, this.#view);
    if (afresh) {
      screen.pixels.fill(0);
      screen.touch(0, 0, width, height);
    }
    const [rows, columns] = [Math.min(film.height, (height - top) / pitch), Math.min(film.width, (width - left) / cell)];
    for (let y = Math.max(0, Math.floor(-top / pitch) - 1); y < rows; y++) {
      const rowLeft = left + (tip && y % 2 ? cell / 2 : 0);
      for (let x = Math.max(0, Math.floor(-rowLeft / cell)); x < columns; x++) {
        const at = y * film.width + x;
        if (!afresh && painted[at] === cells[at]) continue;
        painted[at] = cells[at];
        stamp(screen, this.#tiles, cells[at], rowLeft + x * cell, top + y * pitch);
      }
    }
    screen.flush();
  }

  /**
   * Cells of a pixel or two are a picture with one pixel each, scaled.
   * @param {CanvasRenderingContext2D} pen
   * @param {Uint8Array} cells
   * @param {boolean} afresh
   */
  #paintMiniature(pen, cells, afresh) {
    const [{ width, height, looks }, view, painted, flat] = [this.#film, this.#view, this.#painted, this.#flatPixels];
    pen.clearRect(0, 0, view.width, view.height);
    if (cells.length === 0) {
      pen.fillStyle = looks[0]?.ground ?? '#15171c';
      return pen.fillRect(view.left, view.top, view.boardWidth, view.boardHeight);
    }
    const sheet = (this.#miniature ??= new Sheet(document.createElement('canvas'), width, height));
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        if (!afresh && painted[at] === cells[at]) continue;
        sheet.pixels[at] = flat[(painted[at] = cells[at])];
        sheet.touch(x, y, x + 1, y + 1);
      }
    }
    sheet.flush();
    pen.imageSmoothingEnabled = view.cell < 2;
    pen.drawImage(sheet.pen.canvas, view.left, view.top, view.boardWidth, view.boardHeight);
  }
}

/**
 * @param {Sheet} sheet
 * @param {Tiles} tiles
 * @param {number} look
 * @param {number} left
 * @param {number} top
 */
function stamp(sheet, tiles, look, left, top) {
  const { pixels, image } = sheet;
  const { width, height } = image;
  const { indents, width: size } = tiles;
  const tile = tiles.of(look);
  const lines = Math.min(indents.length, height - top);
  for (let line = Math.max(0, -top); line < lines; line++) {
    const from = line * size;
    const to = (top + line) * width + left;
    const end = Math.min(size - indents[line], width - left);
    for (let x = Math.max(indents[line], -left); x < end; x++) pixels[to + x] = tile[from + x];
  }
  sheet.touch(left, top, left + size, top + lines);
}
