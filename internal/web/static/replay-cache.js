// @ts-check
// Keeps a bounded part of a film in memory, and decodes its frames.

import { fromBase64 } from './api.js';
import { fetchFrames } from './replay-film.js';

/** @typedef {import('./replay-film.js').Delta} Delta */
/** @typedef {import('./replay-film.js').Fact} Fact */
/** @typedef {import('./replay-film.js').Film} Film */
/** @typedef {import('./replay-film.js').Point} Point */
/** @typedef {import('./replay-film.js').Shape} Shape */

/**
 * @typedef {{n: number, cells: Uint8Array, shapes: Shape[], facts: Fact[], panel: string[][], focus: Point, score: string, banner: string}} Frame
 * @typedef {Omit<Frame, 'n' | 'cells'> & {patch: Uint8Array}} Step
 * @typedef {{from: number, to: number, every: number, steps: Step[], size: number}} Chunk
 */

/** A film of up to this many chunks is fetched whole, so that scrubbing never waits. */
const fewChunks = 48;
const noChange = new Uint8Array();

export class FrameCache {
  /**
   * The most recently used chunk comes last.
   * @type {Set<Chunk>}
   */
  #chunks = new Set();
  #size = 0;
  #film;
  #signal;
  #budget;
  /** How many frames to expect of a chunk. It shrinks when one is cut short of the frame wanted. */
  #span;
  #cells;
  /**
   * Which frame #cells shows.
   * @type {{chunk?: Chunk, index: number}}
   */
  #decoded = { index: -1 };

  /**
   * @param {Film} film
   * @param {AbortSignal} signal
   * @param {number} [budget] about how many bytes to keep
   */
  constructor(film, signal, budget = 32 << 20) {
    this.#budget = budget;
    this.#film = film;
    this.#signal = signal;
    this.#span = film.span;
    this.#cells = new Uint8Array(film.cells);
  }

  /** @param {number} n */
  holds(n) {
    return this.#chunkWith(n) !== undefined;
  }

  /**
   * The frame's cells are valid until the next call.
   * @param {number} n
   * @returns {Frame | undefined}
   */
  frame(n) {
    const chunk = this.#chunkWith(n);
    if (!chunk) return undefined;
    this.#chunks.delete(chunk);
    this.#chunks.add(chunk);
    const index = Math.ceil((n - chunk.from) / chunk.every);
    if (this.#decoded.chunk !== chunk || this.#decoded.index > index) {
      this.#cells.fill(0);
      this.#decoded = { chunk, index: -1 };
    }
    while (this.#decoded.index < index) applyPatch(this.#cells, chunk.steps[++this.#decoded.index].patch);
    return { ...chunk.steps[index], n, cells: this.#cells };
  }

  /**
   * Fetches frame n, with those on both sides unless some are to be skipped.
   * @param {number} n
   * @param {number} every
   */
  async fetch(n, every) {
    const aligned = n - (n % this.#span);
    const before = this.#chunkWith(aligned);
    const from = every > 1 ? n : before?.every === 1 ? before.to + 1 : aligned;
    const { frames: deltas } = await fetchFrames(this.#film, from, every, this.#signal);
    const size = deltas.reduce((sum, delta) => sum + sizeOf(delta), 0);
    const to = Math.min(this.#film.last, from + (deltas.length - 1) * every);
    if (to < n) this.#span = deltas.length;
    this.#chunks.add({ from, to, every, steps: stepsOf(deltas), size });
    this.#size += size;
    for (const oldest of this.#chunks) {
      // Keep three chunks: the one that is shown, the next, and the one just fetched.
      if (this.#size <= this.#budget || this.#chunks.size <= 3) break;
      this.#chunks.delete(oldest);
      this.#size -= oldest.size;
    }
  }

  /**
   * The first frame after n's chunk, if that frame has not been fetched.
   * @param {number} n
   * @param {number} every
   */
  gapAfter(n, every) {
    const to = this.#chunkWith(n)?.to ?? n;
    const next = Math.min(this.#film.last, to - (to % every) + every);
    return this.holds(next) ? undefined : next;
  }

  /** The first frame that is missing, if the film is small enough to hold whole. */
  firstGap() {
    const { last, span, cells } = this.#film;
    if (last / span > fewChunks || (last / span) * cells > this.#budget / 4 || this.#size > this.#budget / 2) return undefined;
    for (let n = 0; n <= last; n++) {
      const chunk = this.#chunkWith(n);
      if (!chunk) return n;
      if (chunk.every === 1) n = chunk.to;
    }
    return undefined;
  }

  /**
   * Prefers the chunk that skips least, and then the one that goes furthest.
   * @param {number} n
   */
  #chunkWith(n) {
    let best;
    for (const chunk of this.#chunks) {
      const has = n === chunk.to || (n >= chunk.from && n < chunk.to && (n - chunk.from) % chunk.every === 0);
      if (has && (!best || (best.every - chunk.every || chunk.to - best.to) > 0)) best = chunk;
    }
    return best;
  }
}

/**
 * Roughly what a delta takes in memory.
 * @param {Delta} delta
 */
function sizeOf({ cells = '', shapes = [], facts = [], panel = [] }) {
  return 300 + cells.length + 200 * shapes.length + 80 * facts.length + 40 * panel.flat().length;
}

/** @param {Delta[]} deltas @returns {Step[]} */
function stepsOf(deltas) {
  /** @type {Shape[]} */
  let shapes = [];
  /** @type {Fact[]} */
  let facts = [];
  /** @type {string[][]} */
  let panel = [];
  return deltas.map((delta) => {
    shapes = delta.shapes ?? shapes;
    facts = delta.facts ?? facts;
    panel = delta.panel ?? panel;
    const patch = delta.cells ? fromBase64(delta.cells) : noChange;
    return { patch, shapes, facts, panel, focus: delta.focus, score: delta.score ?? '', banner: delta.banner ?? '' };
  });
}

/**
 * A patch is runs: how many cells to skip, how many to set, and their looks.
 * @param {Uint8Array} cells
 * @param {Uint8Array} patch
 */
export function applyPatch(cells, patch) {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = patch[at++];
      value |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return value;
    }
  };
  for (let cell = 0; at < patch.length; ) {
    cell += varint();
    for (let count = varint(); count > 0; count--) cells[cell++] = patch[at++];
  }
}
