// @ts-check
// The replay viewer: opens an answer's film, or says why it cannot.

import { messageOf, reasonOf } from './api.js';
import { element, styled } from './replay-dom.js';
import { downloadURL, fetchFilm } from './replay-film.js';
import { showFilm } from './replay-screen.js';

/** @typedef {import('./replay-film.js').AnswerName} AnswerName */

/**
 * The keys are the API's error causes.
 * @type {Record<string, string | undefined>}
 */
const plainWords = {
  gone: 'The farm does not answer. Check that it is still running.',
  no_frames: 'This game has no pictures, so its answers cannot be replayed.',
  token: 'You are signed out. Reload the page to sign in again.',
  unknown_answer: 'The farm no longer keeps this answer. Better ones have taken its place, or the problem has changed.',
  unknown_recording: 'The farm no longer holds this recording. Open its file again, with Watch a match.',
  unsolved: 'This problem has no answer yet.',
};

/**
 * Fills an element with the replay of a kept answer. With no hash it is the
 * best of this moment, and stays so when a better one is found.
 * @param {HTMLElement} parent
 * @param {AnswerName} answer
 * @returns {{destroy(): void}}
 */
export function mountReplay(parent, answer) {
  let showing = new AbortController();

  /** @param {AnswerName} wanted */
  async function open(wanted) {
    showing.abort();
    const { signal } = (showing = new AbortController());
    await styled();
    if (signal.aborted) return;
    parent.replaceChildren(element('div', 'notice', element('p', '', 'Loading the replay…')));
    try {
      const film = await fetchFilm(wanted, signal);
      if (!signal.aborted) showFilm(parent, film, signal, explain);
    } catch (trouble) {
      if (!signal.aborted) parent.replaceChildren(explain(trouble, () => open(wanted)));
    }
  }

  /**
   * Says what went wrong, and offers what may help.
   * @param {unknown} trouble
   * @param {() => void} retry
   */
  function explain(trouble, retry) {
    /** @param {string} text @param {() => void} onclick */
    const button = (text, onclick) => Object.assign(element('button', '', text), { type: 'button', onclick });
    const words = plainWords[reasonOf(trouble)] ?? `This answer cannot be replayed: ${messageOf(trouble)}.`;
    const notice = element('div', 'notice', element('p', '', words));
    notice.setAttribute('role', 'alert');
    switch (reasonOf(trouble)) {
      case 'no_frames':
        notice.append(Object.assign(element('a', '', 'Download the answer'), { className: 'button', href: downloadURL(answer), download: '' }));
        break;
      case 'unknown_recording':
        break;
      case 'unknown_answer':
        notice.append(button('Replay the best', () => open({ ...answer, hash: '' })));
        break;
      default:
        notice.append(button('Try again', retry));
    }
    return notice;
  }

  open(answer);
  return {
    destroy() {
      showing.abort();
      parent.replaceChildren();
    },
  };
}
