// @ts-check
// What the farm has learnt of the parameters of one solver, or of one bot.

import { el, keyedList, setAttribute, setText, show } from './dom.js';
import { counted, percent } from './format.js';
import { fullName } from './parts.js';
import { problemLink, solversLink } from './routes.js';
import { settingText } from './runs.js';
import { bar, table, text } from './table.js';
import { rangeCell, scaleOfLosses, trialsPlot } from './trials.js';

/** @typedef {import('./types.js').Tuned} Tuned */
/** @typedef {import('./table.js').Column<import('./types.js').Plot>} Column */

/** @type {Column[]} */
const columns = [
  { heading: 'Parameter', kind: 'prose stacked', cell: text((plot) => ({ text: plot.name, remark: plot.help })) },
  { heading: 'Default', kind: 'number wide-only', cell: text((plot) => plot.default) },
  { heading: 'Best', kind: 'number score', cell: text((plot) => plot.best) },
  { heading: 'Likely range', kind: 'likely', cell: text((plot) => (plot.pinned ? { text: 'pinned', tone: 'muted' } : plot.likely)) },
];

/** @type {Column[]} */
const importanceColumns = [
  { heading: 'Importance', kind: 'number', cell: text((plot) => (plot.pinned ? '–' : plot.importance ? percent(plot.importance) : { text: 'none seen', tone: 'muted' })) },
  { heading: '', kind: 'gauge wide-only', cell: bar((plot) => (plot.pinned ? NaN : plot.importance)) },
];

/** @type {import('./table.js').Column<[string, Record<string, string>]>[]} */
const problemColumns = [
  { heading: 'Problem', cell: text(([name]) => name) },
  { heading: 'Its own best values', kind: 'hash', cell: text(([, setting]) => settingText(setting)) },
];

/** @param {[kind: string, meaning: string][]} marks */
const legend = (...marks) => el('p', { class: 'legend' }, ...marks.map(([kind, meaning]) => el('span', { class: kind }, meaning)));

/** @type {[string, string][]} */
const rangeMarks = [['best', 'best'], ['likely', 'likely range'], ['default', 'default']];

/**
 * @param {string} kind
 * @param {import('./dom.js').Child[]} content
 */
function tunedPanel(kind, ...content) {
  const [title, count] = [el('a'), el('span', { class: 'muted' })];
  return {
    element: el('section', { class: `panel parameters ${kind}` }, el('header', {}, el('h2', {}, title), count), ...content),
    /**
     * @param {Tuned} tuned
     * @param {string} name
     * @param {string} link
     */
    update(tuned, name, link) {
      setText(title, name);
      setAttribute(title, 'href', link);
      setText(count, `${tuned.game} · ${counted(tuned.trials, 'trial')}`);
    },
  };
}

/** @returns {import('./dom.js').View<Tuned>} */
export function solverPanel() {
  const findings = table([...columns, ...importanceColumns], (plot) => plot.name, '');
  const problems = table(problemColumns, ([name]) => name, '');
  const [setting, plots, none] = [el('code'), el('div', { class: 'plots' }), el('p', { class: 'empty' }, 'No trials yet. They appear in groups of six.')];
  const setPlots = keyedList(plots, (plot) => plot.name, trialsPlot);
  const trials = el('div', { class: 'all-trials' },
    el('p', { class: 'note' }, 'Each dot is a trial, and higher is better. Trials run in groups of six. A dot shows how far its score was behind the winner of its group.'),
    legend(['late', 'later trial'], ['early', 'earlier trial'], ['beyond', 'failed, or far behind'], ...rangeMarks), plots);
  const frame = tunedPanel('solver', el('p', { class: 'note' }, 'Best setting: ', setting), findings.element, trials, none, problems.element);
  return {
    element: frame.element,
    update(solver) {
      const { parameters, losses = [] } = solver;
      const scale = scaleOfLosses(losses);
      frame.update(solver, `Solver ${solver.name}`, solversLink);
      setText(setting, settingText(Object.fromEntries(parameters.map((plot) => [plot.name, plot.best]))));
      findings.update(parameters);
      setPlots(parameters.map((plot) => ({ ...plot, losses, scale })));
      show(trials, losses.length > 0);
      show(none, losses.length === 0);
      problems.update(Object.entries(solver.problems ?? {}));
      show(problems.element, solver.problems !== undefined);
    },
  };
}

/** @returns {import('./dom.js').View<Tuned>} */
export function botPanel() {
  const findings = table([...columns, { heading: legend(...rangeMarks), kind: 'ranges wide-only', cell: rangeCell }], (plot) => plot.name, '');
  const frame = tunedPanel('bot', findings.element);
  return {
    element: frame.element,
    update(bot) {
      frame.update(bot, `Bot of ${bot.name}${bot.part ? `, part ${bot.part}` : ''}`, problemLink(fullName(bot), bot.part));
      findings.update(bot.parameters);
    },
  };
}
