// @ts-check
// The film routes of the API.

import { apiURL, getWithin } from './api.js';

/**
 * @typedef {'blank' | 'letter' | 'square' | 'disc' | 'ring' | 'line' | 'box'} Figure
 * @typedef {[x: number, y: number]} Point
 * @typedef {{name: string, glyph: string, figure: Figure, ink: string, ground: string}} Look
 * @typedef {{figure: Figure, at: Point, to: Point, size: number, ink: string, text?: string}} Shape
 * @typedef {[label: string, value: string]} Fact
 * @typedef {{name: string, part?: string, hash?: string}} AnswerName with no name, that of a recorded match
 * @typedef {{name: string, part: string, revision: string, hash: string, score?: string, fault?: string, file?: string, outcome?: string,
 *   width: number, height: number, hexagonal: boolean, cells: number, looks: Look[], last: number, span: number}} Film
 * @typedef {{cells?: string, shapes?: Shape[], facts?: Fact[], panel?: string[][], focus: Point, score?: string, banner?: string}} Delta
 */

/** The farm gives up on a replay after a minute, so a longer wait means that the farm is not replying. */
const patienceMs = 75_000;

/** @param {AnswerName} answer */
const queryOf = ({ name, part = '', hash = '' }) => ({ name, part, hash });

/** @param {AnswerName} answer */
export const downloadURL = (answer) => apiURL('answer', queryOf(answer));

/**
 * @param {AnswerName} answer
 * @param {AbortSignal} signal
 * @returns {Promise<Film>}
 */
export function fetchFilm(answer, signal) {
  return getWithin(patienceMs, apiURL('film', queryOf(answer)), signal);
}

/**
 * @param {Film} film
 * @param {number} from
 * @param {number} every
 * @param {AbortSignal} signal
 * @returns {Promise<{frames: Delta[]}>}
 */
export function fetchFrames(film, from, every, signal) {
  const query = { ...queryOf(film), revision: film.revision, from: `${from}`, every: `${every}` };
  return getWithin(patienceMs, apiURL('frames', query), signal);
}
