// @ts-check
// Signing in: the farm's token is exchanged for a cookie.

import { apiURL, get, messageOf, post, reasonOf, request } from './api.js';
import { el, setText, show } from './dom.js';

/** @typedef {{needs_token: boolean, admitted: boolean, token_command?: string}} Session */

/** @returns {Promise<Session>} */
export const currentSession = () => get('session');

/** @param {string} token */
const signIn = (token) => post('session', {}, token);

export const signOut = () => request(apiURL('session'), { method: 'DELETE' });

/** Returns the token of a #token= link, if this is one, and takes it out of the address bar. */
function takeLinkedToken() {
  const [, token] = /^#token=(.*)$/s.exec(location.hash) ?? [];
  if (token === undefined) return '';
  history.replaceState(null, '', '#/');
  try {
    return decodeURIComponent(token);
  } catch {
    return token; // The token holds a literal %.
  }
}

/** @param {unknown} error */
const complaintOf = (error) => (reasonOf(error) === 'token' ? 'That is not this farm’s token.' : `Cannot sign in: ${messageOf(error)}.`);

/** Signs in if the address is a #token= link. Returns the error message, if there is one. */
export async function signInByLink() {
  const token = takeLinkedToken();
  return token ? signIn(token).then(() => '', complaintOf) : '';
}

/**
 * Says where to get the token.
 * @param {Session} session
 */
function tokenHelp({ token_command: command }) {
  if (command) {
    return [
      el('p', { class: 'muted' }, 'This page needs the farm’s token, which is its password. To print it, run this in the folder of ',
        el('code', {}, 'docker-compose.yml'), ':'),
      el('code', { id: 'token-command' }, command),
      el('p', { class: 'muted' }, 'With Compose 2, write ', el('code', {}, 'docker compose'), '.')];
  }
  return [el('p', { class: 'muted' }, 'Open the link that evofarm printed when it started. Or give the farm’s token, which is its password. It is in the file ',
    el('code', {}, '.evofarm/token'), ', unless you chose another data folder, a token file or ', el('code', {}, 'EVOFARM_TOKEN'), '.')];
}

/**
 * @param {Session} session
 * @param {string} complaint about an earlier try, if there was one
 * @param {() => void} admitted
 */
export function signInForm(session, complaint, admitted) {
  const token = el('input', { id: 'token', type: 'password', autocomplete: 'current-password', required: '', 'aria-label': 'Token', placeholder: 'Token' });
  const fault = el('p', { class: 'bad', role: 'alert' });
  /** @param {string} text */
  const complain = (text) => {
    setText(fault, text);
    show(fault, text !== '');
  };
  complain(complaint);
  const form = el('form', { class: 'panel sign-in' },
    el('h1', {}, 'Sign in'),
    ...tokenHelp(session),
    token, fault, el('button', { class: 'primary' }, 'Open the dashboard'));
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    try {
      await signIn(token.value);
      if ((await currentSession()).admitted) admitted();
      else complain('The token is right, but this browser refuses the farm’s cookie. Allow cookies for this address.');
    } catch (error) {
      complain(complaintOf(error));
      token.select();
    }
  });
  return form;
}
