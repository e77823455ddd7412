// @ts-check
// The whole farm: problems, totals, new bests and workers.

import { alerts, farmAlerts } from './alerts.js';
import { get } from './api.js';
import { spans } from './chart.js';
import { el, keyedList, setText, show } from './dom.js';
import { feedPanel } from './feed.js';
import { newestOnly, refresh, slowDown } from './live.js';
import { menu } from './parts.js';
import { problemList } from './problem-list.js';
import { overviewLink } from './routes.js';
import { solversPanel } from './solvers.js';
import { totalPanel } from './totals.js';
import { uploadButton } from './upload.js';
import { workersPanel } from './workers.js';

/** With more problems than this, a whole page of rows can change between two updates. */
const manyProblems = 500;

/**
 * @param {HTMLElement} root
 * @param {URLSearchParams} query
 * @returns {import('./main.js').Page}
 */
export function overviewPage(root, query) {
  const given = (/** @type {string} */ key) => query.get(key) ?? '';
  const view = { filter: given('filter'), game: given('game'), state: given('state'), sort: given('sort') || '-to_gain', offset: given('offset'), span: given('span') };

  /** @param {Partial<typeof view>} changes which the address keeps, for a reload or the way back */
  function change(changes) {
    history.replaceState(null, '', overviewLink(Object.assign(view, changes)));
    refresh();
  }

  const [trouble, feed, workers, solvers, problems] = [alerts(), feedPanel(), workersPanel(), solversPanel(), problemList(view, change)];
  const identity = el('p', { class: 'trail' });
  const span = menu('Time on the charts', spans, view.span, (chosen) => change({ span: chosen }));
  const totals = el('div', { id: 'totals' });
  const setTotals = keyedList(totals, (total) => total.game, totalPanel);
  const welcome = el('section', { id: 'welcome', class: 'panel' },
    el('h2', {}, 'No problems yet'),
    el('p', { class: 'muted' }, 'Drop problem files anywhere on this page, or run ', el('code', {}, 'evofarm add PATH'), '.'),
    uploadButton('Choose files', ''));
  const content = [
    el('div', { class: 'heading' }, el('div', {}, identity, el('h1', {}, 'Overview')), span),
    trouble.element,
    el('div', { class: 'overview' },
      el('div', { class: 'column' }, problems.element, welcome, solvers.element),
      el('div', { class: 'column aside' }, totals, feed.element, workers.element)),
  ];

  /** @param {import('./types.js').Overview} farm */
  function update(farm) {
    if (!content[0].isConnected) root.append(...content);
    if (root.isConnected && farm.games.reduce((sum, game) => sum + game.problems, 0) > manyProblems) slowDown();
    setText(identity, `Farm ${farm.farm}${farm.config.file ? ` · settings from ${farm.config.file}` : ''}`);
    trouble.update(farmAlerts(farm));
    setTotals(farm.games.map((game) => ({ ...game, now: farm.now, span: view.span })));
    feed.update(farm);
    workers.update(farm);
    solvers.update(farm.solvers ?? []);
    problems.update(farm);
    for (const part of [span, totals, feed.element, problems.element]) show(part, farm.games.length > 0);
    show(welcome, farm.games.length === 0);
  }

  return { title: 'Overview', load: newestOnly(() => get('overview', view), update) };
}
