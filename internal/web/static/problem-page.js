// @ts-check
// One problem: how its search has gone, and what it has found.

import { alerts, failureAlert } from './alerts.js';
import { get } from './api.js';
import { el } from './dom.js';
import { eventsPanel } from './events.js';
import { historyPanel, runnersUpPanel } from './finds.js';
import { newestOnly } from './live.js';
import { picturesPanel } from './pictures.js';
import { partLinks, problemHeading, scorePanel } from './problem-head.js';
import { bareName } from './routes.js';
import { spreadPanel } from './spread.js';
import { strategiesPanel } from './strategies.js';

/**
 * @param {HTMLElement} root
 * @param {URLSearchParams} query
 * @returns {import('./main.js').Page}
 */
export function problemPage(root, query) {
  const [name, part] = [query.get('name') ?? '', query.get('part') ?? ''];
  const trouble = alerts();
  const views = [problemHeading(name), partLinks(), scorePanel(), spreadPanel(), picturesPanel(), strategiesPanel(), eventsPanel(), historyPanel(), runnersUpPanel()];
  const [heading, parts, score, spread, pictures, strategies, events, history, runnersUp] = views.map((view) => view.element);
  const content = [heading, trouble.element, parts, el('div', { class: 'summary' }, score, spread), pictures, el('div', { class: 'halves' }, strategies, events), history, runnersUp];

  /** @param {import('./types.js').Detail} detail */
  function update(detail) {
    if (!heading.isConnected) root.append(...content);
    const storeAlerts = detail.store_fault ? [{ key: 'store', title: 'Nothing can be stored', text: detail.store_fault }] : [];
    trouble.update([...storeAlerts, ...(detail.failures ?? []).map((failure) => failureAlert(name, failure))]);
    for (const view of views) view.update(detail);
  }

  return { title: bareName(name), load: newestOnly(() => get('problem', { name, part }), update) };
}
