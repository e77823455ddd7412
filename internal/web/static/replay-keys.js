// @ts-check
// The viewer's keys. They work anywhere on the page, unless a control there needs them.

/**
 * @typedef {'toggle' | 'back' | 'forward' | 'jumpBack' | 'jumpForward' | 'start' | 'end' | 'faster' | 'slower'
 *   | 'zoomIn' | 'zoomOut' | 'fit' | 'follow' | 'panUp' | 'panLeft' | 'panDown' | 'panRight'} Command
 */

/** @type {Record<string, Command | undefined>} */
const commandOf = {
  ' ': 'toggle',
  arrowleft: 'back', arrowright: 'forward',
  'shift arrowleft': 'jumpBack', 'shift arrowright': 'jumpForward',
  pageup: 'jumpBack', pagedown: 'jumpForward',
  home: 'start', end: 'end',
  arrowup: 'faster', arrowdown: 'slower',
  '+': 'zoomIn', '=': 'zoomIn', '-': 'zoomOut', 0: 'fit', f: 'follow',
  w: 'panUp', a: 'panLeft', s: 'panDown', d: 'panRight',
};

/**
 * The keys as the help shows them.
 * @type {[keys: string[], help: string][]}
 */
export const keyHelp = [
  [['Space'], 'play'], [['←', '→'], 'step'], [['PgUp', 'PgDn'], 'jump'], [['Home', 'End'], 'ends'], [['↑', '↓'], 'speed'],
  [['+', '−'], 'zoom'], [['0'], 'fit'], [['W', 'A', 'S', 'D'], 'pan'], [['F'], 'follow'],
];

/**
 * @param {HTMLElement} viewer
 * @param {(command: Command) => void} obey
 * @param {AbortSignal} signal
 */
export function listenToKeys(viewer, obey, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || !event.key) return;
    const key = event.key.toLowerCase();
    const command = (event.shiftKey && commandOf[`shift ${key}`]) || commandOf[key];
    if (!command || (event.target instanceof Element && needs(event.target, key))) return;
    event.preventDefault();
    if (!event.repeat || (command !== 'toggle' && command !== 'follow')) obey(command);
  }

  /** @param {Element} control @param {string} key */
  function needs(control, key) {
    if (control.closest('button, summary')) return key === ' ' || control.closest('dialog') !== null;
    if (viewer.contains(control)) return control.matches('select') && (key === 'arrowup' || key === 'arrowdown');
    return control.closest('input, textarea, select, dialog, [contenteditable]') !== null;
  }

  document.addEventListener('keydown', press, { signal });
}
