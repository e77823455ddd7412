// @ts-check
// Signs in, and opens the page that the address names.

import { messageOf, reasonOf } from './api.js';
import { byId, el, setAttribute, show } from './dom.js';
import { zipButton } from './download.js';
import { follow } from './live.js';
import { overviewPage } from './overview-page.js';
import { problemPage } from './problem-page.js';
import { matchPage, replayPage } from './replay-page.js';
import { currentRoute } from './routes.js';
import { currentSession, signInByLink, signInForm, signOut } from './signin.js';
import { solversPage } from './solvers-page.js';
import { tuningPage } from './tuning-page.js';
import { acceptDrops, uploadButton, watchButton } from './upload.js';
import { weightsPage } from './weights-page.js';

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {() => Promise<void>} load fetches the page's data and shows it
 * @property {() => void} [destroy]
 */

/** @type {Map<string, (root: HTMLElement, query: URLSearchParams) => Page>} */
const pages = new Map([
  ['/problem', problemPage], ['/weights', weightsPage], ['/tuning', tuningPage], ['/solvers', solversPage], ['/replay', replayPage], ['/match', matchPage],
]);

/** @type {Page | null} */
let page = null;

/** Returns a new root element, so that a late reply to the old page is not shown. */
function clear() {
  page?.destroy?.();
  page = null;
  const root = el('main', { id: 'page', tabindex: '-1' });
  byId('page').replaceWith(root);
  return root;
}

function openPage() {
  const { path, query } = currentRoute();
  const root = clear();
  const { title, load } = (page = (pages.get(path) ?? overviewPage)(root, query));
  document.title = `${title} · evofarm`;
  for (const link of byId('pages').children) setAttribute(link, 'aria-current', link.getAttribute('href') === `#${pages.has(path) ? path : '/'}` ? 'page' : null);
  root.focus({ preventScroll: true });
  follow(() => load().catch((error) => {
    if (!['unknown_problem', 'query'].includes(reasonOf(error))) throw error;
    if (root.isConnected) showDeadEnd(messageOf(error));
  }), enter);
}

/** @param {string} reason why the address names no page */
function showDeadEnd(reason) {
  clear().append(el('section', { id: 'dead-end', class: 'panel' },
    el('h2', {}, 'There is no such page'), el('p', { class: 'muted' }, reason), el('a', { class: 'button', href: '#/' }, 'Go to the overview')));
  follow(async () => void (await currentSession()), enter);
}

/**
 * @param {import('./signin.js').Session} session
 * @param {string} complaint
 */
function askForToken(session, complaint) {
  document.title = 'Sign in · evofarm';
  byId('actions').replaceChildren();
  show(byId('pages'), false);
  clear().append(signInForm(session, complaint, enter));
  byId('token').focus();
}

/** @param {boolean} needsToken */
function showActions(needsToken) {
  const leave = el('button', { id: 'sign-out' }, 'Sign out');
  leave.addEventListener('click', () => signOut().then(enter, enter));
  show(byId('pages'), true);
  byId('actions').replaceChildren(uploadButton('Upload', ''), watchButton(), zipButton(), ...(needsToken ? [leave] : []));
}

/** Waits for the farm, and then opens a page or asks for the token. Another tab may sign in meanwhile. */
async function enter() {
  const complaint = await signInByLink();
  let asking = false;
  follow(async () => {
    const session = await currentSession();
    if (session.admitted) {
      showActions(session.needs_token);
      openPage();
    } else if (!asking) {
      asking = true;
      askForToken(session, complaint);
    }
  }, enter);
}

addEventListener('hashchange', () => (page && !location.hash.startsWith('#token=') ? openPage() : enter()));
acceptDrops();
enter();
