// @ts-check
// Keeps the open page up to date, and says when the farm is gone.

import { messageOf, reasonOf } from './api.js';
import { byId, setText, show } from './dom.js';
import { clock } from './format.js';

const normalInterval = 2000;
const slowInterval = 5000;

let interval = normalInterval;
let load = async () => {};
let refused = () => {};
let timer = 0;
let latest = 0;

/**
 * @param {() => Promise<void>} next fetches and shows, from now on
 * @param {() => void} onRefusal is called when the farm wants its token
 */
export function follow(next, onRefusal) {
  load = next;
  refused = onRefusal;
  interval = normalInterval;
  refresh();
}

/** Updates less often. This is for a page that is costly to draw, since the browser often shares its cores with the search. */
export function slowDown() {
  interval = slowInterval;
}

/** Loads now, and goes on for as long as the tab can be seen. */
export async function refresh() {
  const turn = ++latest;
  clearTimeout(timer);
  let failure = null;
  try {
    await load();
  } catch (error) {
    failure = error;
  }
  if (turn !== latest) return;
  if (reasonOf(failure) === 'token') return refused();
  showLink(failure);
  if (!document.hidden) timer = setTimeout(refresh, interval);
}

document.addEventListener('visibilitychange', () => (document.hidden ? clearTimeout(timer) : refresh()));

let lostAt = '';

/** @param {unknown} failure */
function showLink(failure) {
  lostAt = failure ? lostAt || clock(Date.now(), 0) : '';
  const trouble = reasonOf(failure) === 'gone' ? `The farm has not answered since ${lostAt}.` : `Cannot update: ${messageOf(failure)}.`;
  document.body.classList.toggle('offline', Boolean(failure));
  setText(byId('link'), failure ? 'offline' : 'live');
  setText(byId('outage'), failure ? `${trouble} This page keeps trying.` : '');
  show(byId('outage'), Boolean(failure));
}

/**
 * Wraps a request so that a reply which a later one has overtaken is not shown.
 * @template Reply
 * @param {() => Promise<Reply>} ask
 * @param {(reply: Reply) => void} use
 */
export function newestOnly(ask, use) {
  let asked = 0;
  return async () => {
    const turn = ++asked;
    const reply = await ask();
    if (turn === asked) use(reply);
  };
}
