// @ts-check
// The page around the replay viewer.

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
  const stage = el('div', { id: 'replay' });
  const which = [part && `part ${part}`, hash ? `answer ${hash.slice(0, 8)}` : 'best answer'].filter(Boolean).join(', ');
  root.append(
    el('div', { class: 'heading' },
      el('div', {},
        el('p', { class: 'trail' }, el('a', { href: '#/' }, 'Overview'), ' / ', el('a', { href: problemLink(name, part) }, bareName(name)), ` / ${which}`),
        el('h1', {}, `Replay of ${bareName(name)}`))),
    stage);

  const viewer = import('./replay.js').then(({ mountReplay }) => (stage.isConnected ? mountReplay(stage, { name, part, hash }) : null));
  return {
    title: `Replay of ${bareName(name)}`,
    load: () => get('farm'),
    destroy: () => viewer.then((mounted) => mounted?.destroy()),
  };
}
