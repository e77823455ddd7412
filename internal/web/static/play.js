// @ts-check
// Plays a game by clicks. The server keeps the game, so a reload loses nothing.

import { get, messageOf, post, reasonOf } from './api.js';
import { byId, el, setText, show } from './dom.js';
import { downloadButton, fileIn } from './download.js';
import { Stage } from './play-stage.js';
import { currentSession, signInByLink, signInForm } from './signin.js';

/** @typedef {import('./play-stage.js').LiveFrame} LiveFrame */

/** @param {unknown} [trouble] with none, the last complaint goes */
function complain(trouble) {
  const gone = reasonOf(trouble) === 'gone';
  setText(byId('outage'), gone ? 'The game does not answer. Check that evofarm play is still running.' : messageOf(trouble ?? ''));
  show(byId('outage'), trouble !== undefined);
}

/** @param {LiveFrame} first */
function play(first) {
  let still = first;
  const stage = new Stage(first.outline, ([x, y]) => act(() => post('play/click', { serial: `${still.serial}`, x: `${x}`, y: `${y}` })));

  /**
   * Drops an action while a request is pending, since the user aimed it at the old frame.
   * @param {() => Promise<LiveFrame>} request
   */
  async function act(request) {
    if (stage.busy) return;
    stage.busy = true;
    try {
      still = await request();
      complain();
    } catch (trouble) {
      complain(trouble);
    }
    update();
    stage.busy = false;
  }

  /** @param {number} by */
  const step = (by) => act(() => post('play/step', { by: `${by}` }));

  const picker = el('input', { id: 'answer', type: 'file', hidden: '' });
  picker.addEventListener('change', async () => {
    const file = picker.files?.[0];
    if (file) await act(() => post('play/answer', {}, file));
    picker.value = '';
  });

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {};
  /** @param {string} id @param {string} label @param {string[]} shortcuts @param {() => void} onclick */
  function button(id, label, shortcuts, onclick) {
    for (const key of shortcuts) keys[key] = onclick;
    return Object.assign(el('button', { id, title: `Key: ${shortcuts[0]}` }, label), { onclick });
  }
  const undo = button('undo', 'Undo', ['z', 'Backspace', 'ArrowLeft'], () => step(-1));
  const redo = button('redo', 'Redo', ['y', 'ArrowRight'], () => step(1));
  byId('actions').replaceChildren(
    undo, redo,
    button('zoom-out', 'Zoom out', ['-'], () => stage.zoom(1 / 1.5)),
    button('zoom-in', 'Zoom in', ['+', '='], () => stage.zoom(1.5)),
    button('fit', 'Fit', ['0'], () => stage.zoom(0)),
    downloadButton('save', 'Save', async () => fileIn(await get('play/answer')), complain),
    button('resume', 'Resume…', ['o'], () => picker.click()), picker);
  addEventListener('keydown', (event) => {
    const obey = keys[event.key];
    if (!obey || event.altKey || ((event.ctrlKey || event.metaKey) && !'zy'.includes(event.key))) return;
    event.preventDefault();
    obey();
  });

  function update() {
    undo.disabled = still.undos === 0;
    redo.disabled = still.redos === 0;
    stage.show(still.frame);
  }

  document.title = `${first.title} · evofarm`;
  setText(byId('title'), first.title);
  byId('page').replaceChildren(stage.root);
  update();
}

async function enter() {
  const complaint = await signInByLink();
  const session = await currentSession();
  if (session.admitted) play(await get('play'));
  else byId('page').replaceChildren(signInForm(session, complaint, () => enter().catch(complain)));
}

enter().catch(complain);
