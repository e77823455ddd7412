// @ts-check
// A score over time, as steps, with the changes of settings. The pointer or the arrow keys read off exact values.

import { el, setAttribute, setText, show, svg } from './dom.js';
import { clock } from './format.js';
import { changeText, marks } from './marks.js';
import { decimalsOf, grouped, scoreOf, unitsOf } from './scores.js';

/** @typedef {{at: number, score: string, note: string}} Point */

const bands = 4;

/**
 * Round values for the grid's lines, from the top one down.
 * @param {bigint[]} values
 */
function scaleOf(values) {
  const low = values.reduce((a, b) => (b < a ? b : a));
  const high = values.reduce((a, b) => (b > a ? b : a));
  for (let power = 1n; ; power *= 10n) {
    for (const step of [1n, 2n, 3n, 4n, 5n, 6n, 8n].map((factor) => factor * power)) {
      const bottom = low - (((low % step) + step) % step) - (low === high ? 2n * step : 0n);
      const reach = BigInt(bands) * step;
      if (bottom + reach < high) continue;
      return {
        lines: Array.from({ length: bands + 1 }, (_, i) => bottom + reach - BigInt(i) * step),
        depthOf: (/** @type {bigint} */ value) => 100 - Number(((value - bottom) * 10_000n) / reach) / 100,
      };
    }
  }
}

/** @param {string} label */
export function chart(label) {
  const [area, line] = [svg('path', { class: 'area' }), svg('path', { class: 'line' })];
  const scores = Array.from({ length: bands + 1 }, () => el('span'));
  const times = Array.from({ length: 3 }, () => el('span'));
  const grid = svg('path', { class: 'grid', d: scores.map((_, i) => `M0 ${(100 * i) / bands}H100`).join('') });
  const [marker, readout] = [el('span', { class: 'marker', hidden: '' }), el('span', { class: 'readout', role: 'status', hidden: '' })];
  const changed = marks();
  const plot = el('div', { class: 'plot', tabindex: '0', role: 'group', 'aria-label': `${label}; the arrow keys read its values` },
    svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' }, grid, area, line), changed.lines, marker, readout);
  const drawing = el('div', { class: 'drawing' }, el('div', { class: 'scores' }, ...scores), plot, el('div', { class: 'times' }, ...times));
  const empty = el('p', { class: 'empty' }, 'No score yet.');

  /** @type {{x: number, y: number, text: string}[]} */
  let steps = [];
  let chosen = -1;

  /** @param {number} index -1 for none */
  function choose(index) {
    const step = steps[(chosen = Math.min(index, steps.length - 1))];
    show(marker, Boolean(step));
    show(readout, Boolean(step));
    if (!step) return;
    Object.assign(marker.style, { left: `${step.x}%`, top: `${step.y}%` });
    setText(readout, step.text);
  }

  plot.addEventListener('pointermove', (event) => {
    const { left, width } = plot.getBoundingClientRect();
    const distances = steps.map((step) => Math.abs(step.x - (100 * (event.clientX - left)) / width));
    choose(distances.lastIndexOf(Math.min(...distances)));
  });
  plot.addEventListener('keydown', (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move) choose(chosen < 0 ? steps.length - 1 : Math.max(0, chosen + move));
  });
  for (const leaving of ['pointerleave', 'blur']) plot.addEventListener(leaving, () => choose(-1));

  return {
    element: el('div', { class: 'chart' }, drawing, changed.list, empty),
    /**
     * @param {Point[]} all in order of time
     * @param {number} now
     * @param {number} span how far to look back
     * @param {import('./types.js').NamedChange[]} changes in order of time
     */
    update(all, now, span, changes) {
      show(drawing, all.length > 0);
      show(empty, all.length === 0);
      if (all.length === 0) return changed.update([]);
      const from = Math.min(now - 1, Math.max(all[0].at, now - span));
      const points = all.filter((_, i) => !(all[i + 1]?.at <= from));
      const { lines, depthOf } = scaleOf(points.map((point) => unitsOf(point.score)));
      const placeOf = (/** @type {number} */ at) => Math.max(0, Math.min(100, (100 * (at - from)) / (now - from)));
      steps = points.map(({ at, score, note }) => ({
        x: placeOf(at),
        y: depthOf(unitsOf(score)),
        text: `${grouped(score)} · ${note} · ${clock(at, now - at)}`,
      }));
      const path = `M0 ${steps[0].y}${steps.map(({ x, y }) => `H${x.toFixed(1)}V${y}`).join('')}H100`;
      setAttribute(line, 'd', path);
      setAttribute(area, 'd', `${path}V100H0Z`);
      scores.forEach((span, i) => setText(span, grouped(scoreOf(lines[i], decimalsOf(points[0].score)))));
      [clock(from, now - from), clock((from + now) / 2, now - from), 'now'].forEach((text, i) => setText(times[i], text));
      const shown = changes.filter((change) => Date.parse(change.at) >= from).map((change) => {
        const at = Date.parse(change.at);
        return { x: placeOf(at), y: 0, text: `${changeText(change)} · ${clock(at, now - at)}` };
      });
      changed.update(shown);
      steps = [...steps, ...shown].sort((a, b) => a.x - b.x);
      choose(chosen);
    },
  };
}

/** @type {[value: string, text: string][]} */
export const spans = [['', 'All time'], ['24h', 'Last day'], ['1h', 'Last hour'], ['10m', 'Last 10 min']];

/** @param {string} span one of spans */
export const millisecondsOf = (span) => parseInt(span) * (span.endsWith('h') ? 3_600_000 : 60_000) || Infinity;
