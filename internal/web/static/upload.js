// @ts-check
// Giving the farm problems, answers and recorded matches, by a button or by dropping them anywhere.

import { messageOf, post, reasonOf } from './api.js';
import { el } from './dom.js';
import { counted, whole } from './format.js';
import { refresh } from './live.js';
import { announce, note, report } from './notices.js';
import { bareName, matchLink, problemLink } from './routes.js';
import { grouped } from './scores.js';

/** The farm closes the connection on a larger file, and a browser would then hide the reason. */
const largestFile = 64 << 20;

/** @param {File} file */
async function contentOf(file) {
  if (file.size > largestFile) throw new Error('larger than the limit of 64 MB');
  return file.arrayBuffer().catch(() => Promise.reject(new Error('cannot be read; if it is a folder, drop the files in it')));
}

/**
 * @param {File} file
 * @param {unknown} error
 */
const noteRefusal = (file, error) => note('bad', file.name, messageOf(error).replace(`${file.name}: `, ''));

/**
 * @param {File} file
 * @param {string} name
 */
async function send(file, name) {
  const data = await contentOf(file);
  try {
    /** @type {import('./types.js').Received} */
    const got = await post('upload', { file: file.name, name }, data);
    for (const each of [got, ...(got.others ?? [])]) tell(file, each);
  } catch (error) {
    if (name || reasonOf(error) !== 'recording') throw error;
    note('muted', el('a', { href: await watch(file) }, file.name), 'recorded match');
  }
}

/**
 * @param {File} file
 * @param {import('./types.js').Received} got
 */
function tell(file, got) {
  const link = () => el('a', { href: problemLink(got.name) }, file.name);
  for (const warning of got.warnings ?? []) note('warning', link(), warning);
  if (got.change) return note(got.change === 'unchanged' ? 'muted' : 'good', link(), `${got.change} problem`);
  const merit = got.score ? `scores ${grouped(got.score)}` : 'answers some parts';
  note(got.better ? 'good' : 'muted', link(), `${merit} on ${bareName(got.name)}: ${got.better ? 'new best' : 'no better'}`);
}

/**
 * @param {File[]} files
 * @param {string} name
 */
async function sendAll(files, name) {
  let [taken, refused] = [0, 0];
  const waiting = [...files];
  report('');
  for (const [i, file] of waiting.entries()) {
    announce(`Sending ${whole(taken + refused + 1)} of ${counted(files.length, 'file')}…`);
    try {
      await send(file, name);
      taken++;
    } catch (error) {
      // An answer's problem may be among the later files.
      if (reasonOf(error) === 'unknown_problem' && i < files.length - 1) {
        waiting.push(file);
        continue;
      }
      refused++;
      noteRefusal(file, error);
    }
  }
  announce(`${counted(taken, 'file')} taken${refused ? `, ${whole(refused)} refused` : ''}`);
  refresh();
}

let queue = Promise.resolve();

/**
 * @param {File[]} files
 * @param {string} name of the problem that they answer, or empty to go by their own names
 */
function upload(files, name) {
  if (files.length > 0) queue = queue.then(() => sendAll(files, name));
}

/**
 * @param {string} label
 * @param {string} name as for upload
 */
export function uploadButton(label, name) {
  return fileButton(label, 'upload', { multiple: '' }, (files) => upload(files, name));
}

export function watchButton() {
  return fileButton('Watch a match', 'watch', {}, ([file]) => file && watch(file).catch((error) => {
    report('The file is refused');
    noteRefusal(file, error);
  }));
}

/**
 * Opens the page that plays a recorded match, and returns its address.
 * @param {File} file
 */
async function watch(file) {
  /** @type {import('./replay-film.js').Film} */
  const film = await post('recording', { file: file.name }, await contentOf(file));
  const link = matchLink(film.hash);
  if (location.hash === link) dispatchEvent(new HashChangeEvent('hashchange'));
  location.hash = link;
  return link;
}

/**
 * @param {string} label
 * @param {string} kind its class
 * @param {Record<string, string>} attributes of the file picker
 * @param {(files: File[]) => void} picked
 */
function fileButton(label, kind, attributes, picked) {
  const picker = el('input', { type: 'file', hidden: '', ...attributes });
  const button = el('button', {}, label);
  button.addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    picked([...(picker.files ?? [])]);
    picker.value = ''; // Otherwise the same file could not be picked again.
  });
  return el('span', { class: kind }, button, picker);
}

export function acceptDrops() {
  let depth = 0;
  for (const [type, step] of Object.entries({ dragenter: 1, dragover: 0, dragleave: -1, drop: -Infinity })) {
    addEventListener(type, (event) => {
      const transfer = /** @type {DragEvent} */ (event).dataTransfer;
      if (!transfer?.types.includes('Files')) return;
      event.preventDefault();
      depth = Math.max(0, depth + step);
      document.body.classList.toggle('dropping', depth > 0);
      if (type === 'drop') upload([...transfer.files], '');
    });
  }
}
