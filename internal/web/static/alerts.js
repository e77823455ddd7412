// @ts-check
// Alerts about the farm, at the top of a page.

import { el, keyedList, setAttribute, setText, show } from './dom.js';
import { counted } from './format.js';
import { bareName, overviewLink, problemLink } from './routes.js';
import { grouped } from './scores.js';

/** @typedef {{key: string, title: string, text: string, details?: string, tone?: 'warning', link?: string}} Alert */

export function alerts() {
  const element = el('div', { id: 'alerts', role: 'alert', hidden: '' });
  const setAlerts = keyedList(element, (/** @type {Alert} */ alert) => alert.key, () => {
    const [title, text, details] = [el('a'), el('span'), el('samp')];
    const row = el('p', {}, title, text, details);
    return {
      element: row,
      update(alert) {
        setAttribute(row, 'class', alert.tone ?? 'bad');
        setAttribute(title, 'href', alert.link ?? null);
        setText(title, alert.title);
        setText(text, alert.text);
        setText(details, alert.details ?? '');
        show(details, Boolean(alert.details));
      },
    };
  });
  return {
    element,
    /** @param {Alert[]} all */
    update(all) {
      setAlerts(all);
      show(element, all.length > 0);
    },
  };
}

/**
 * @param {string} name GAME/NAME
 * @param {import('./types.js').Failure} failure
 * @returns {Alert}
 */
export function failureAlert(name, { part, origin, error, in_a_row, set_aside, kind, stderr, reproduce }) {
  const facts = [`${counted(in_a_row, 'time')} in a row`, origin.worker && `worker ${origin.worker}`, origin.seed && `seed ${origin.seed}`];
  return {
    key: JSON.stringify([name, part, origin.strategy]),
    title: `${origin.strategy} ${set_aside ? 'was stopped after failures' : 'fails'} on ${bareName(name)}${part ? `, part ${part}` : ''}`,
    text: `${kind && !error.startsWith(kind) ? `${kind}: ` : ''}${error} (${facts.filter(Boolean).join(', ')})`,
    details: [stderr, reproduce && `$ ${reproduce}`].filter(Boolean).join('\n'),
    link: problemLink(name, part),
  };
}

/**
 * @param {import('./types.js').Repair} repair
 * @param {number} index
 * @returns {Alert}
 */
function repairAlert({ at, what }, index) {
  return { key: `repair ${index}`, tone: 'warning', title: `The store was repaired at ${new Date(at).toLocaleString()}`, text: what };
}

/**
 * @param {import('./types.js').Mismatch} mismatch
 * @returns {Alert}
 */
function mismatchAlert({ name, score, official }) {
  const text = `It gives ${grouped(score)}, and the contest gives ${grouped(official)}.`;
  return { key: `mismatch ${name}`, title: `The judge is wrong on ${bareName(name)}`, text, link: problemLink(name) };
}

/** @param {import('./types.js').Overview} overview */
export function farmAlerts({ store_fault, copy_fault, stalled, repairs = [], config, failures, failing, workers, games, mismatches = [], mismatched = 0 }) {
  /** @type {Alert[]} */
  const all = [];
  if (store_fault) all.push({ key: 'store', title: 'Nothing can be stored', text: store_fault });
  if (copy_fault) all.push({ key: 'copy', title: 'The farm cannot write its private copy of the data', text: copy_fault });
  all.push(...mismatches.map(mismatchAlert));
  if (mismatched > mismatches.length) all.push({ key: 'mismatched', title: `The judge is wrong on ${counted(mismatched, 'problem')} in all`, text: '' });
  all.push(...repairs.map(repairAlert));
  if (config.refused) all.push({ key: 'refused', title: 'The config file has an error, so the farm keeps its earlier settings', text: config.refused });
  if (config.ignored) all.push({ key: 'ignored', title: 'A pushed game ignores some settings', text: config.ignored.join('\n'), tone: 'warning' });
  all.push(...failures.map((failure) => failureAlert(failure.name, failure)));
  if (failing > failures.length) {
    all.push({ key: 'more', title: `Jobs fail on ${counted(failing, 'problem')} in all`, text: '', link: overviewLink({ state: 'failing' }) });
  }
  if (config.need_restart) all.push({ key: 'restart', tone: 'warning', title: 'These settings change only after a restart', text: config.need_restart.join(', ') });
  // The page of a farm with no problems already says how to add some.
  if (stalled && games.length > 0) {
    const advice = workers === 0 ? '. To start one, run the command that “evofarm invite” prints.' : '';
    all.push({ key: 'stalled', tone: 'warning', title: 'No job can run', text: stalled[0].toUpperCase() + stalled.slice(1) + advice });
  }
  return all;
}
