// @ts-check
// One game's total, and how it got there.

import { chart, millisecondsOf } from './chart.js';
import { el, setAttribute, setText, show } from './dom.js';
import { counted, points, whole } from './format.js';
import { figure } from './parts.js';
import { change, grouped } from './scores.js';

/** @typedef {import('./types.js').GameTotal & {now: string, span: string}} ShownTotal */

/** @returns {import('./dom.js').View<ShownTotal>} */
export function totalPanel() {
  const [name, score, rise] = [el('h2'), el('strong', { class: 'total' }), el('small')];
  const [solved, toGain] = [el('small'), figure('Points to gain')];
  const course = chart('Total over time');
  return {
    element: el('section', { class: 'panel game' },
      el('div', { class: 'figures' }, el('div', { class: 'figure lead' }, name, score, solved, rise), toGain.element),
      course.element),
    update(game) {
      setText(name, `${game.game} total${game.minimises ? ', lower is better' : ''}`);
      setText(score, grouped(game.total));
      score.classList.toggle('long', grouped(game.total).length > 14);
      setText(rise, game.total && game.span ? `${change(game.timeline[0].total, game.total)} on this chart` : '');
      setText(solved, `${whole(game.solved)} of ${counted(game.problems, 'problem')} solved`);
      show(toGain.element, game.to_gain !== undefined);
      if (game.to_gain) toGain.set(points(game.to_gain), game.behind ? `${counted(game.behind, 'problem')} behind` : '', 'warning');
      else toGain.set('none', '', 'good');
      setAttribute(toGain.element, 'title', game.behind ? `The gaps to the known scores add up to ${grouped(game.gap)}.` : null);
      const steps = game.timeline.map((step) => ({ at: Date.parse(step.at), score: step.total, note: `${whole(step.solved)} solved` }));
      course.update(steps, Date.parse(game.now), millisecondsOf(game.span), game.changes);
    },
  };
}
