// @ts-check
// The clock of a replay: which frame is due, and which to fetch next.

import { FrameCache } from './replay-cache.js';

/** @typedef {import('./replay-film.js').Film} Film */
/** @typedef {import('./replay-cache.js').Frame} Frame */

/** In inputs a second. */
export const speeds = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000];
/** Fast play fetches about this many frames for each second. */
const fetchedPerSecond = 50;
/** A longer pause between two paintings, as in a hidden tab, is not caught up. */
const longestTickMs = 100;

export class Player {
  playing = false;
  speed;
  /** Where the replay should be, which is between two frames while it plays. */
  position = 0;
  /**
   * The frame that is shown. It lags behind the position during a fetch.
   * @type {Frame | undefined}
   */
  frame;
  /**
   * Why the frame that is due cannot be fetched.
   * @type {unknown}
   */
  trouble;

  #last;
  #cache;
  #changed;
  #fetching = false;
  /** Fetching ahead stops at its first failure, which matters only once that frame is due. */
  #looksAhead = true;
  /** @type {number | undefined} */
  #ticked;

  /**
   * @param {Film} film
   * @param {AbortSignal} signal
   * @param {() => void} changed asks for a call of tick
   */
  constructor(film, signal, changed) {
    this.#last = film.last;
    this.#cache = new FrameCache(film, signal);
    this.#changed = changed;
    this.speed = speeds.find((speed) => speed >= 10 && film.last / speed <= 60) ?? Math.max(...speeds);
  }

  get waiting() {
    return !this.trouble && this.frame?.n !== this.#due();
  }

  toggle() {
    if (this.playing) return this.seek(this.frame?.n ?? 0);
    this.seek(this.position >= this.#last ? 0 : this.position);
    this.playing = true;
    this.#ticked = undefined;
  }

  /**
   * Pauses at frame n.
   * @param {number} n
   */
  seek(n) {
    this.position = Math.max(0, Math.min(this.#last, Math.floor(n)));
    this.playing = false;
    this.trouble = undefined;
    this.#changed();
  }

  /** @param {number} frames */
  step(frames) {
    this.seek((this.playing ? (this.frame?.n ?? 0) : this.position) + frames);
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.speed = speeds[speeds.indexOf(this.speed) + notches] ?? this.speed;
    this.#changed();
  }

  /**
   * Brings the frame up to date, before each painting.
   * @param {number} now in milliseconds
   */
  tick(now) {
    if (this.playing && !this.waiting) {
      const elapsed = Math.min(longestTickMs, now - (this.#ticked ?? now));
      this.position = Math.min(this.#last, this.position + (elapsed * this.speed) / 1000);
    }
    this.#ticked = now;
    const due = this.#due();
    this.#show(due);
    if (this.position === this.#last) this.playing = false;
    if (this.#fetching || this.trouble) return;
    if (this.frame?.n !== due) return void this.#fetch(due, this.#every());
    if (!this.#looksAhead) return;
    const missing = this.#cache.firstGap();
    const ahead = this.playing ? this.#cache.gapAfter(due, this.#every()) : undefined;
    if (ahead !== undefined) this.#fetch(ahead, this.#every());
    else if (missing !== undefined) this.#fetch(missing, 1);
  }

  #every() {
    return this.playing ? Math.max(1, Math.round(this.speed / fetchedPerSecond)) : 1;
  }

  /** Fast play skips frames that have not been fetched. */
  #due() {
    const n = Math.floor(this.position);
    if (!this.playing || n === this.#last || this.#cache.holds(n)) return n;
    return Math.max(n - (n % this.#every()), Math.min(n, this.frame?.n ?? 0));
  }

  /** @param {number} n */
  #show(n) {
    if (this.frame?.n !== n) this.frame = this.#cache.frame(n) ?? this.frame;
  }

  /**
   * One request at a time keeps a scrub from flooding the farm.
   * @param {number} n
   * @param {number} every
   */
  async #fetch(n, every) {
    const wasDue = this.waiting;
    this.#fetching = true;
    try {
      await this.#cache.fetch(n, every);
      // A scrub has moved on by now, but should not look frozen.
      if (wasDue && this.waiting) this.#show(n);
      this.#looksAhead = true;
    } catch (trouble) {
      this.#looksAhead = false;
      if (wasDue) {
        this.playing = false;
        this.trouble = trouble;
      }
    }
    this.#fetching = false;
    this.#changed();
  }
}
