// @ts-check
// The builds of one game's solvers, side by side.

import { el, setText } from './dom.js';
import { whole } from './format.js';
import { panel } from './parts.js';
import { grouped } from './scores.js';
import { table, text } from './table.js';

/** @typedef {import('./types.js').BuildTable} BuildTable */
/** @typedef {import('./types.js').BuildStanding} BuildStanding */

const [maxBuilds, maxProblems] = [8, 500];

/** @param {BuildStanding} build */
const notesOn = (build) => [build.current && 'current', build.inherits && 'started from other answers'].filter(Boolean).join(', ');

/** @type {import('./table.js').Column<BuildStanding>[]} */
const standingColumns = [
  { heading: 'Build', cell: text((build) => ({ text: build.solver, remark: build.build.slice(0, 6) })) },
  { heading: 'Average', kind: 'number score', cell: text((build) => `${(100 * build.relative).toFixed(3)}%`) },
  { heading: 'Best on', kind: 'number', cell: text((build) => whole(build.wins)) },
  { heading: 'Alone best', kind: 'number', cell: text((build) => whole(build.unique)) },
  { heading: 'Problems', kind: 'number wide-only', cell: text((build) => whole(build.problems)) },
  { heading: 'Runs', kind: 'number wide-only', cell: text((build) => whole(build.runs)) },
  { heading: '', kind: 'wide-only', cell: text((build) => ({ text: notesOn(build), tone: 'muted' })) },
];

/** @param {BuildStanding[]} builds */
function scoreTable(builds) {
  /** @type {import('./table.js').Column<BuildTable['problems'][number]>[]} */
  const columns = builds.map((build, i) => ({
    heading: `${build.solver} ${build.build.slice(0, 6)}`,
    kind: 'number',
    cell: text(({ scores: { [i]: score } }) => {
      if (!score?.text) return score ? { text: 'no answer', tone: 'bad' } : '';
      return { text: grouped(score.text), tone: score.wins ? 'good' : undefined, remark: score.wins ? 'best' : `${(100 * score.relative).toFixed(2)}%` };
    }),
  }));
  return table([{ heading: 'Problem', cell: text((row) => ({ text: row.name, remark: row.part })) }, ...columns], (row) => `${row.name}/${row.part}`, '');
}

/** @returns {import('./dom.js').View<BuildTable>} */
export function buildsPanel() {
  const game = el('span', { class: 'muted' });
  const standings = table(standingColumns, (build) => `${build.solver}/${build.build}`, '');
  let [scores, shownBuilds] = [scoreTable([]), ''];
  const element = panel('', 'Builds', [game],
    el('p', { class: 'note' }, 'On each problem, the best build has 100%. “Best on” counts the problems where no build is better. “Alone best” leaves out ties.'),
    standings.element, scores.element);
  element.classList.add('builds');
  return {
    element,
    update(builds) {
      setText(game, builds.game);
      standings.update(builds.builds);
      const latest = builds.builds.slice(0, maxBuilds);
      if (latest.map((build) => build.build).join() !== shownBuilds) {
        const old = scores.element;
        [scores, shownBuilds] = [scoreTable(latest), latest.map((build) => build.build).join()];
        old.replaceWith(scores.element);
      }
      scores.update(builds.problems.slice(0, maxProblems));
    },
  };
}
