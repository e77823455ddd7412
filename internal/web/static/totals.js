// @ts-check
// One game's total, and how it got there.

import { chart, millisecondsOf } from './chart.js';
import { el, setText, show } from './dom.js';
import { counted, whole } from './format.js';
import { figure } from './parts.js';
import { change, grouped } from './scores.js';

/** @typedef {import('./types.js').GameTotal & {now: string, span: string}} ShownTotal */

/** @returns {import('./dom.js').View<ShownTotal>} */
export function totalPanel() {
  const [name, score, rise] = [el('h2'), el('strong', { class: 'total' }), el('small')];
  const [solved, gap] = [figure('Solved'), figure('Gap to known')];
  const course = chart('Total over time');
  return {
    element: el('section', { class: 'panel game' },
      el('div', { class: 'figures' }, el('div', { class: 'figure lead' }, name, score, rise), solved.element, gap.element),
      course.element),
    update(game) {
      setText(name, `${game.game} total${game.minimises ? ', lower is better' : ''}`);
      setText(score, grouped(game.total));
      score.classList.toggle('long', grouped(game.total).length > 14);
      setText(rise, game.total && game.span ? `${change(game.timeline[0].total, game.total)} on this chart` : '');
      solved.set(whole(game.solved), `of ${counted(game.problems, 'problem')}`);
      show(gap.element, game.gap !== undefined);
      if (game.behind) gap.set(grouped(game.gap), `on ${counted(game.behind, 'problem')}`, 'warning');
      else gap.set('none', '', 'good');
      const points = game.timeline.map((step) => ({ at: Date.parse(step.at), score: step.total, note: `${whole(step.solved)} solved` }));
      course.update(points, Date.parse(game.now), millisecondsOf(game.span));
    },
  };
}
