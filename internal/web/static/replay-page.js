// @ts-check
// The pages around the replay viewer.

import { get } from './api.js';
import { el } from './dom.js';
import { bareName, problemLink } from './routes.js';

/**
 * @param {HTMLElement} root
 * @param {URLSearchParams} query
 * @returns {import('./main.js').Page}
 */
export function replayPage(root, query) {
  const [name, part, hash] = ['name', 'part', 'hash'].map((key) => query.get(key) ?? '');
  const which = [part && `part ${part}`, hash ? `answer ${hash.slice(0, 8)}` : 'best answer'].filter(Boolean).join(', ');
  const trail = [el('a', { href: problemLink(name, part) }, bareName(name)), ` / ${which}`];
  return viewerPage(root, `Replay of ${bareName(name)}`, trail, { name, part, hash });
}

/**
 * @param {HTMLElement} root
 * @param {URLSearchParams} query
 * @returns {import('./main.js').Page}
 */
export function matchPage(root, query) {
  return viewerPage(root, 'Recorded match', ['recording'], { name: '', hash: query.get('hash') ?? '' });
}

/**
 * @param {HTMLElement} root
 * @param {string} title
 * @param {(Node | string)[]} trail
 * @param {import('./replay-film.js').AnswerName} answer
 * @returns {import('./main.js').Page}
 */
function viewerPage(root, title, trail, answer) {
  const stage = el('div', { id: 'replay' });
  root.append(
    el('div', { class: 'heading' },
      el('div', {}, el('p', { class: 'trail' }, el('a', { href: '#/' }, 'Overview'), ' / ', ...trail), el('h1', {}, title))),
    stage);

  const viewer = import('./replay.js').then(({ mountReplay }) => (stage.isConnected ? mountReplay(stage, answer) : null));
  return {
    title,
    load: () => get('farm'),
    destroy: () => viewer.then((mounted) => mounted?.destroy()),
  };
}
