// @ts-check
// Saving answers. They are fetched first, so that a refusal is shown instead of being saved.

import { apiURL, fromBase64, get, messageOf, respond } from './api.js';
import { el } from './dom.js';
import { note, report } from './notices.js';

/**
 * @param {string} id
 * @param {string} label
 * @param {() => Promise<File>} fetchFile
 * @param {(error: unknown) => void} [failed] in place of a notice
 */
export function downloadButton(id, label, fetchFile, failed) {
  const button = el('button', { id }, label);
  /** @param {unknown} error */
  function notify(error) {
    report('Nothing was downloaded');
    note('bad', label, messageOf(error));
  }
  button.addEventListener('click', async () => {
    button.setAttribute('aria-busy', 'true');
    try {
      const file = await fetchFile();
      const href = URL.createObjectURL(file);
      el('a', { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      (failed ?? notify)(error);
    }
    button.removeAttribute('aria-busy');
  });
  return button;
}

// With no type, a browser would add an ending of its own.
const type = 'application/octet-stream';

export function zipButton() {
  return downloadButton('download-all', 'Download all', async () => new File([await (await respond(apiURL('bests.zip'))).blob()], 'bests.zip', { type }));
}

/** @param {{file_name: string, data: string | null}} reply */
export function fileIn({ file_name, data }) {
  return new File([fromBase64(data ?? '')], file_name, { type });
}

/** @param {string} name GAME/NAME */
export function submissionButton(name) {
  return downloadButton('download', 'Download best', async () => fileIn(await get('submission', { name })));
}
