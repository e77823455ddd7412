// @ts-check
// The top of a problem's page: its name, its controls, its parts and its score over time.

import { chart, millisecondsOf, spans } from './chart.js';
import { el, keyedList, setAttribute, setText, show } from './dom.js';
import { submissionButton } from './download.js';
import { ago, duration, points } from './format.js';
import { refresh } from './live.js';
import { describeState, figure, fullName, menu } from './parts.js';
import { bareName, problemLink, replayLink, tuningLink } from './routes.js';
import { describeGap, grouped } from './scores.js';
import { pauseButton, priorityField } from './steering.js';
import { uploadButton } from './upload.js';

/** @typedef {import('./dom.js').View<import('./types.js').Detail>} DetailView */

/**
 * @param {string} name GAME/NAME
 * @returns {DetailView}
 */
export function problemHeading(name) {
  const [trail, state, priority] = [el('span'), el('span'), el('label', { class: 'controls muted' }, 'Priority')];
  const [replay, download] = [el('a', { id: 'replay-best', class: 'button primary' }, 'Replay'), submissionButton(name)];
  const controls = el('div', { class: 'controls' }, priority);
  const steering = [priorityField(priority), pauseButton(controls)];
  const tuning = el('a', { id: 'tuning', class: 'button', href: tuningLink(name) }, 'Tuning');
  controls.append(tuning, uploadButton('Import answer', name), download, replay);
  return {
    element: el('div', { class: 'heading' },
      el('div', {}, el('p', { class: 'trail' }, el('a', { href: '#/' }, 'Overview'), trail), el('div', { class: 'title' }, el('h1', {}, bareName(name)), state)),
      controls),
    update({ problem, part, history, strategies }) {
      setText(trail, ` / ${problem.game}`);
      setText(state, describeState(problem).text);
      setAttribute(state, 'class', describeState(problem).tone);
      for (const update of steering) update(problem);
      download.toggleAttribute('disabled', problem.solved === 0);
      setAttribute(replay, 'href', replayLink(fullName(problem), part));
      show(tuning, strategies.some((strategy) => strategy.name === 'tune'));
      show(replay, problem.replayable && history.length > 0);
    },
  };
}

/** @returns {DetailView} */
export function partLinks() {
  const element = el('nav', { id: 'parts', 'aria-label': 'Parts' });
  const setParts = keyedList(element, (/** @type {{name: string, score?: string, link: string, current: boolean}} */ part) => part.name, () => {
    const [label, score] = [el('span'), el('b')];
    const link = el('a', { class: 'button' }, label, score);
    return {
      element: link,
      update(part) {
        setText(label, part.name);
        setText(score, grouped(part.score));
        setAttribute(link, 'href', part.link);
        setAttribute(link, 'aria-current', part.current ? 'page' : null);
      },
    };
  });
  return {
    element,
    update({ problem, parts, part }) {
      show(element, parts.length > 1);
      setParts(parts.map((each) => ({ ...each, link: problemLink(fullName(problem), each.name), current: each.name === part })));
    },
  };
}

/** @returns {DetailView} */
export function scorePanel() {
  const [best, toGain, gap, gain, cpu] = ['Best', 'Points to gain', 'Gap to known', 'Last new best', 'CPU time'].map(figure);
  best.element.classList.add('lead');
  const [course, caption] = [chart('Score over time'), el('span', { class: 'muted' })];
  const span = menu('Time shown', spans, '', refresh);
  return {
    element: el('section', { id: 'score', class: 'panel game' },
      el('div', { class: 'figures' }, best.element, toGain.element, gap.element, gain.element, cpu.element),
      el('header', {}, el('h2', {}, 'Score over time ', caption), span),
      course.element),
    update({ problem, minimises, history, part, now, changes }) {
      const remarks = [problem.outcome, problem.parts > 1 && `${problem.solved} of ${problem.parts} parts`, minimises && 'lower is better'];
      best.set(grouped(problem.score), remarks.filter(Boolean).join(' · '));
      show(toGain.element, Boolean(problem.to_gain));
      toGain.set(points(problem.to_gain ?? 0), '', 'warning');
      show(gap.element, problem.known !== undefined);
      gap.set(describeGap(problem.gap).text, `known ${grouped(problem.known)}`, describeGap(problem.gap).tone);
      gain.set(problem.improved ? ago(problem.improved, now) : '–', problem.strategy && `by ${problem.strategy}`);
      cpu.set(duration(problem.cpu_seconds));
      setText(caption, problem.parts > 1 ? `of part ${part}` : '');
      const steps = history.map((find) => ({ at: Date.parse(find.at), score: find.score, note: find.origin.strategy }));
      course.update(steps, Date.parse(now), millisecondsOf(span.value), changes);
    },
  };
}
