// @ts-check
// A problem's kept answers: its history of bests, and the runners-up.

import { apiURL } from './api.js';
import { el, setAttribute, show } from './dom.js';
import { clock } from './format.js';
import { changeText } from './marks.js';
import { fullName, panel } from './parts.js';
import { replayLink } from './routes.js';
import { runFromCell } from './run-from.js';
import { change, grouped } from './scores.js';
import { table, text } from './table.js';

/** @typedef {import('./types.js').Detail} Detail */
/** @typedef {import('./types.js').Find & {against?: string, detail: Detail}} ShownFind */

/** Limits the rows, since the farm can be set to keep thousands of answers. */
const maxRows = 200;

/** @param {HTMLElement} cell */
function linksCell(cell) {
  const [replay, download] = [el('a', {}, 'Replay'), el('a', { download: '' }, 'Download')];
  cell.append(replay, download);
  return (/** @type {ShownFind} */ { hash, detail: { problem, part } }) => {
    show(replay, problem.replayable);
    setAttribute(replay, 'href', replayLink(fullName(problem), part, hash));
    setAttribute(download, 'href', apiURL('answer', { name: fullName(problem), part, hash }));
  };
}

/**
 * @param {ShownFind} find
 * @returns {import('./table.js').Description} the last change of settings before the search found it
 */
function describeChange({ at, origin, detail }) {
  const last = detail.changes.filter((each) => Date.parse(each.at) <= Date.parse(at)).at(-1);
  return last && origin.config ? { text: last.what, tone: 'muted', title: changeText(last) } : { text: '–', tone: 'muted' };
}

/**
 * @param {string} difference the heading of the column that compares scores
 * @param {string} tone of that column
 * @returns {import('./table.js').Column<ShownFind>[]}
 */
const columns = (difference, tone) => [
  { heading: 'Score', kind: 'number score', cell: text((find) => grouped(find.score)) },
  { heading: difference, kind: 'number', cell: text((find) => ({ text: find.against ? change(find.against, find.score) : '', tone })) },
  { heading: 'Outcome', kind: 'roomy-only', cell: text((find) => find.outcome ?? '') },
  { heading: 'Time', kind: 'wide-only', cell: text(({ at, detail }) => clock(Date.parse(at), Date.parse(detail.now) - Date.parse(at))) },
  { heading: 'Found by', cell: text(({ origin }) => ({ text: origin.strategy, title: origin.seed && `seed ${origin.seed}` })) },
  { heading: 'Worker', kind: 'wide-only', cell: text(({ origin }) => ({ text: origin.worker ?? '–', tone: 'muted' })) },
  { heading: 'Found after the change', kind: 'wide-only change', cell: text(describeChange) },
  { heading: '', kind: 'action', cell: runFromCell },
  { heading: '', kind: 'action links', cell: linksCell },
];

/** @returns {import('./dom.js').View<Detail>} */
export function historyPanel() {
  const list = table(columns('Gain', 'good'), (find) => find.hash, 'No answer yet.');
  return {
    element: panel('history', 'History of bests', [], list.element),
    update(detail) {
      list.update(detail.history.map((find, i) => ({ ...find, against: detail.history[i - 1]?.score, detail })).reverse().slice(0, maxRows));
    },
  };
}

/** @returns {import('./dom.js').View<Detail>} */
export function runnersUpPanel() {
  const list = table(columns('Difference', 'muted'), (find) => find.hash, 'None yet.');
  return {
    element: panel('runners-up', 'Next-best answers', [], list.element),
    update(detail) {
      list.update(detail.runners_up.slice(0, maxRows).map((find) => ({ ...find, against: detail.history.at(-1)?.score, detail })));
    },
  };
}
