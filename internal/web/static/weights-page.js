// @ts-check
// The replication weights, which can be edited, and the latest changes of any settings.

import { apiURL, get, messageOf, request } from './api.js';
import { el, keyedList, setAttribute, setText, show } from './dom.js';
import { clock, counted } from './format.js';
import { newestOnly, refresh } from './live.js';
import { pageHeading, panel } from './parts.js';
import { table, text } from './table.js';

/** @typedef {import('./types.js').ReplicationWeight} Weight */

/** @returns {import('./dom.js').View<Weight>} */
function weightForm() {
  const [name, help, facts, result] = [el('b'), el('span'), el('small'), el('small', { role: 'status' })];
  const field = el('input', { inputmode: 'decimal', autocomplete: 'off' });
  const [save, reset] = [el('button', {}, 'Save'), el('button', { type: 'button', class: 'reset' })];
  const element = el('form', { class: 'weight' }, el('div', {}, name, help, facts), el('div', { class: 'controls' }, field, save, reset), result);
  let key = '';
  // Updates leave a value alone that is typed but not saved.
  let edited = false;

  /**
   * @param {string} message
   * @param {'good' | 'bad' | 'muted'} tone
   */
  function tell(message, tone) {
    setText(result, message);
    setAttribute(result, 'class', tone);
    setAttribute(field, 'aria-invalid', tone === 'bad' ? 'true' : null);
  }

  /** @param {'POST' | 'DELETE'} method */
  async function send(method) {
    try {
      await request(apiURL('weights', { key, value: field.value.trim() }), { method });
      edited = false;
      tell('Saved.', 'good');
    } catch (error) {
      const message = messageOf(error);
      tell(`Not saved: ${message.split(`${key}: `).at(-1)}`, 'bad');
    }
    await refresh();
  }

  field.addEventListener('input', () => {
    edited = true;
    tell('Not saved yet.', 'muted');
  });
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    send('POST');
  });
  reset.addEventListener('click', () => send('DELETE'));
  return {
    element,
    update(weight) {
      key = weight.key;
      setText(name, weight.event);
      setAttribute(name, 'title', key);
      setText(help, weight.help);
      setText(facts, [
        `Default ${weight.default}.`,
        weight.configured !== weight.default && `The config says ${weight.configured}.`,
        weight.amended && `Set to ${weight.value} by ${weight.by || 'config set'}.`,
        weight.overrides && `Some problems keep their own weight (${counted(weight.overrides, 'override')}).`,
      ].filter(Boolean).join(' '));
      setAttribute(field, 'aria-label', `Weight of ${weight.event}`);
      if (!edited && field.value !== String(weight.value)) field.value = String(weight.value);
      setAttribute(save, 'class', edited ? 'primary' : null);
      setText(reset, `Reset to ${weight.configured}`);
      reset.toggleAttribute('disabled', !weight.amended && !edited);
    },
  };
}

/** @returns {import('./dom.js').View<import('./types.js').GameWeights>} */
function gamePanel() {
  const [game, forms, none] = [el('span', { class: 'muted' }), el('div'), el('p', { class: 'empty' }, 'This game has no events, so it has no replication weights.')];
  const setWeights = keyedList(forms, (weight) => weight.key, weightForm);
  return {
    element: panel('', 'Events', [game], forms, none),
    update({ game: name, weights = [] }) {
      setText(game, name);
      setWeights(weights);
      show(none, weights.length === 0);
    },
  };
}

/** @type {import('./table.js').Column<import('./types.js').NamedChange>[]} */
const changeColumns = [
  { heading: 'Time', kind: 'action', cell: text(({ at }) => clock(Date.parse(at), Date.now() - Date.parse(at))) },
  { heading: 'Change', kind: 'prose', cell: text(({ what, by }) => ({ text: what, remark: `(${by})` })) },
];

/**
 * @param {HTMLElement} root
 * @returns {import('./main.js').Page}
 */
export function weightsPage(root) {
  const heading = pageHeading('Replication weights',
    'An event is something that happens in a game, such as picking up an item. Its replication weight says how much the search '
    + 'prefers the attempts in which it happened. A weight of 0 means no preference, and the highest is 1000. Weights never change how answers are scored.');
  const [games, none] = [el('div', { class: 'column' }), el('p', { class: 'panel empty' }, 'The farm has no problems yet, so there are no weights to show.')];
  const setGames = keyedList(games, (game) => game.game, gamePanel);
  const changes = table(changeColumns, (change) => change.at + change.what, 'No setting has changed yet.');
  const content = el('div', { class: 'halves weights' }, el('div', {}, games, none), panel('changes', 'Changes of settings', [], changes.element));

  /** @param {import('./types.js').Weights} weights */
  function update(weights) {
    if (!heading.isConnected) root.append(heading, content);
    setGames(weights.games);
    show(none, weights.games.length === 0);
    changes.update([...weights.changes].reverse());
  }

  return { title: 'Weights', load: newestOnly(() => get('weights'), update) };
}
