// @ts-check
// The pages' addresses, which are all in the fragment.

import { queryString } from './api.js';

export function currentRoute() {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path, query: new URLSearchParams(query) };
}

/** @param {import('./api.js').Query} query */
export const overviewLink = (query) => `#/${queryString(query)}`;

/**
 * @param {string} name GAME/NAME
 * @param {string} [part]
 */
export const problemLink = (name, part = '') => `#/problem${queryString({ name, part })}`;

/**
 * @param {string} name GAME/NAME
 * @param {string} [part]
 * @param {string} [hash] empty for the best
 */
export const replayLink = (name, part = '', hash = '') => `#/replay${queryString({ name, part, hash })}`;

export const solversLink = '#/solvers';
export const weightsLink = '#/weights';

/** @param {string} name GAME/NAME of a problem with a bot */
export const tuningLink = (name) => `#/tuning${queryString({ name })}`;

/** @param {string} hash of a recording that the farm has been given */
export const matchLink = (hash) => `#/match${queryString({ hash })}`;

/** @param {string} name GAME/NAME */
export const bareName = (name) => name.slice(name.indexOf('/') + 1);
