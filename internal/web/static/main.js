// @ts-check
// Signs in, and opens the page that the address names.

import { byId, el } from './dom.js';
import { follow } from './live.js';
import { replayPage } from './replaypage.js';
import { currentRoute } from './routes.js';
import { complaintOf, currentSession, signIn, signInForm, signOut, takeLinkedToken } from './signin.js';

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {() => Promise<void>} load fetches the page's data and shows it
 * @property {() => void} [destroy]
 */

/** @type {Map<string, (root: HTMLElement, query: URLSearchParams) => Page>} */
const pages = new Map([['/replay', replayPage]]);

const root = byId('page');
/** @type {Page | null} */
let page = null;

/** @param {string} title */
function clear(title) {
  page?.destroy?.();
  page = null;
  root.replaceChildren();
  document.title = title;
}

function openPage() {
  const { path, query } = currentRoute();
  clear('evofarm');
  page = pages.get(path)?.(root, query) ?? null;
  if (!page) return;
  document.title = `${page.title} · evofarm`;
  root.focus({ preventScroll: true });
  follow(page.load, enter);
}

/** @param {string} complaint */
function askForToken(complaint) {
  clear('Sign in · evofarm');
  byId('actions').replaceChildren();
  root.append(signInForm(complaint, enter));
  byId('token').focus();
}

/** @param {boolean} needsToken */
function showActions(needsToken) {
  const leave = el('button', { id: 'sign-out' }, 'Sign out');
  leave.addEventListener('click', () => signOut().then(enter, enter));
  byId('actions').replaceChildren(...(needsToken ? [leave] : []));
}

/** Waits for the farm, and then opens a page or asks for the token. Another tab may sign in meanwhile. */
async function enter() {
  const token = takeLinkedToken();
  const complaint = token ? await signIn(token).then(() => '', complaintOf) : '';
  let asking = false;
  follow(async () => {
    const session = await currentSession();
    if (session.admitted) {
      showActions(session.needs_token);
      openPage();
    } else if (!asking) {
      asking = true;
      askForToken(complaint);
    }
  }, enter);
}

addEventListener('hashchange', () => (page && !location.hash.startsWith('#token=') ? openPage() : enter()));
enter();
