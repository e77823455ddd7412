// @ts-check
// The controls that pause a problem and set its priority.

import { messageOf, post } from './api.js';
import { el, setAttribute, setText } from './dom.js';
import { refresh } from './live.js';
import { note, report } from './notices.js';
import { fullName } from './parts.js';

/** @typedef {import('./types.js').Row} Row */

/**
 * @param {Row} row
 * @param {import('./api.js').Query} change
 */
async function steer(row, change) {
  try {
    /** @type {{warnings?: string[]}} */
    const { warnings = [] } = await post('steer', { name: fullName(row), ...change });
    for (const warning of warnings) {
      report('Changed');
      note('warning', row.name, warning);
    }
  } catch (error) {
    report('Not changed');
    note('bad', row.name, messageOf(error));
  }
  await refresh();
}

/** @param {HTMLElement} parent */
export function pauseButton(parent) {
  const button = parent.appendChild(el('button', { class: 'pause' }));
  return (/** @type {Row} */ row) => {
    const verb = row.rest === 'paused' ? 'Resume' : 'Pause';
    setText(button, verb);
    setAttribute(button, 'aria-label', `${verb} ${row.name}`);
    button.toggleAttribute('disabled', row.rest === 'removed');
    button.onclick = () => steer(row, { paused: String(verb === 'Pause') });
  };
}

/** @param {HTMLElement} parent */
export function priorityField(parent) {
  const field = parent.appendChild(el('input', { class: 'priority', inputmode: 'decimal', autocomplete: 'off' }));
  let sending = false;
  return (/** @type {Row} */ row) => {
    if (!sending && document.activeElement !== field && field.value !== String(row.priority)) field.value = String(row.priority);
    setAttribute(field, 'aria-label', `Priority of ${row.name}`);
    field.onchange = async () => {
      sending = true;
      await steer(row, { priority: field.value.trim() || '1' });
      sending = false;
    };
  };
}
