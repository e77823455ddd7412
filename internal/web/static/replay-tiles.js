// @ts-check
// The pixels of each look at one size.

import { drawFigure, penOf, traceCell } from './replay-figures.js';

/** @typedef {import('./replay-film.js').Figure} Figure */
/** @typedef {import('./replay-film.js').Look} Look */
/** @typedef {import('./replay-film.js').Point} Point */
/** @typedef {import('./replay-view.js').View} View */

/** Narrower cells are one flat colour, as a figure would be a smudge. */
const smallestDrawn = 7;
/** Glyphs of one thin stroke, which would be lost among the other cells. */
const slender = /[\\/|-]/;
/**
 * For a number that the game's legend lacks.
 * @type {Look}
 */
export const unknownLook = { name: 'unknown', glyph: '?', figure: 'letter', ink: '#ffffff', ground: '#c000c0' };
/**
 * How much each figure counts in a flat colour.
 * @type {Partial<Record<Figure, number>>}
 */
const covers = { letter: 0.5, ring: 0.6, disc: 0.7, square: 0.85 };

/**
 * One colour for a look, as a pixel. The more vivid of its two counts for more,
 * as that is the one by which people know it.
 * @param {Look} look
 */
export function flatPixel({ figure, ink, ground }) {
  const [front, back] = [ink, ground].map((colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));
  /** @param {number[]} rgb */
  const vividness = (rgb) => 40 + Math.max(...rgb) - Math.min(...rgb);
  const cover = covers[figure] ?? 0;
  const share = (cover * vividness(front)) / (cover * vividness(front) + (1 - cover) * vividness(back));
  const mixed = back.map((value, i) => value + (front[i] - value) * share);
  return new Uint32Array(Uint8ClampedArray.of(...mixed, 255).buffer)[0];
}

export class Tiles {
  /** How many pixels at both ends of each line belong to the neighbours. Hexagons then interlock exactly. */
  indents;
  width;
  /** @type {Uint32Array[]} */
  #drawn = [];
  #looks;
  #view;
  #pen;

  /**
   * The tiles are valid while the view's cells keep their size.
   * @param {Look[]} looks
   * @param {View} view
   */
  constructor(looks, view) {
    const { cell, pitch, tip } = view;
    /** @param {number} line */
    const slope = (line) => Math.round(((cell / 2) * (line + 0.5)) / tip);
    this.indents = Uint16Array.from({ length: pitch + tip }, (_, y) => (y < tip ? cell / 2 - slope(y) : y < pitch ? 0 : slope(y - pitch)));
    this.width = cell;
    this.#looks = looks;
    this.#view = view;
    this.#pen = penOf(Object.assign(document.createElement('canvas'), { width: cell, height: pitch + tip }), { willReadFrequently: true });
  }

  /** @param {number} look */
  of(look) {
    return (this.#drawn[look] ??= this.#draw(this.#looks[look] ?? unknownLook));
  }

  /** @param {Look} look */
  #draw(look) {
    const [pen, width, height, hexagonal] = [this.#pen, this.width, this.indents.length, this.#view.tip > 0];
    if (width < smallestDrawn) return new Uint32Array(width * height).fill(flatPixel(look));
    /** @type {Point} */
    const middle = [width / 2, height / 2];
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = look.ground;
    if (hexagonal) this.#hexagon(middle, Math.max(0.4, width * 0.03), look.ground);
    else pen.fillRect(0, 0, width, height);
    if (hexagonal && look.figure === 'square') this.#hexagon(middle, width * 0.16, look.ink);
    else if (look.figure === 'square') this.#roundedSquare(middle, width * 0.82, look.ink);
    else drawFigure(pen, look.figure, middle, width * (hexagonal ? 0.62 : 0.82), look.ink, look.glyph, slender.test(look.glyph));
    return new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
  }

  /**
   * The stroke rounds its corners.
   * @param {Point} middle
   * @param {number} size
   * @param {string} colour
   */
  #roundedSquare([x, y], size, colour) {
    const pen = this.#pen;
    pen.fillStyle = pen.strokeStyle = colour;
    pen.lineJoin = 'round';
    pen.lineWidth = size / 5;
    pen.beginPath();
    pen.rect(x - 0.4 * size, y - 0.4 * size, 0.8 * size, 0.8 * size);
    pen.stroke();
    pen.fill();
  }

  /**
   * The stroke rounds its corners.
   * @param {Point} middle
   * @param {number} inset
   * @param {string} colour
   */
  #hexagon(middle, inset, colour) {
    const pen = this.#pen;
    pen.fillStyle = pen.strokeStyle = colour;
    pen.lineJoin = 'round';
    pen.lineWidth = this.width * 0.16;
    traceCell(pen, this.#view, middle, inset + pen.lineWidth / 2);
    pen.fill();
    pen.stroke();
  }
}
