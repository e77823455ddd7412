// @ts-check
// Requests to the farm. URLs are relative, so a proxy may serve it under a prefix.

/** An error from the farm. Its reason is the API's cause, or "gone" if no farm answered. */
class FarmError extends Error {
  /**
   * @param {string} message
   * @param {string} reason
   */
  constructor(message, reason) {
    super(message);
    this.reason = reason;
  }
}

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof FarmError ? error.reason : '');

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @typedef {Record<string, string>} Query */

/**
 * @param {Query} query
 * @returns {string} with its question mark, and without its empty values
 */
export function queryString(query) {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== '')).toString();
  return text && `?${text}`;
}

/**
 * @param {string} route
 * @param {Query} [query]
 */
export const apiURL = (route, query = {}) => `api/v1/${route}${queryString(query)}`;

const patience = 10_000;

/**
 * @template Reply
 * @param {string} route
 * @param {Query} [query]
 * @returns {Promise<Reply>}
 */
export function get(route, query) {
  return getWithin(patience, apiURL(route, query));
}

/**
 * @template Reply
 * @param {number} milliseconds after which the farm counts as gone
 * @param {string} url
 * @param {AbortSignal} [signal] ends the request sooner
 * @returns {Promise<Reply>}
 */
export async function getWithin(milliseconds, url, signal) {
  const asking = new AbortController();
  const abort = () => asking.abort();
  const timer = setTimeout(abort, milliseconds);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  try {
    return await request(url, { signal: asking.signal });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

/**
 * Has no time limit, since a judge may take long.
 * @template Reply
 * @param {string} route
 * @param {Query} [query]
 * @param {BodyInit} [body]
 * @returns {Promise<Reply>}
 */
export function post(route, query, body) {
  return request(apiURL(route, query), { method: 'POST', body });
}

/**
 * @template Reply
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<Reply>}
 */
export async function request(url, options) {
  return (await respond(url, options)).json().catch(gone);
}

/**
 * Throws a FarmError unless the request succeeds.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function respond(url, options) {
  const response = await fetch(url, options).catch(gone);
  if (response.ok) return response;
  // An error that is not in the farm's JSON comes from a proxy.
  const failure = await response.json().catch(gone);
  if (!failure?.error) gone();
  throw new FarmError(failure.error, failure.cause ?? '');
}

/** @returns {never} */
function gone() {
  throw new FarmError('the farm does not answer', 'gone');
}

/** @param {string} text bytes as the farm puts them in JSON */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
