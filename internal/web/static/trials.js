// @ts-check
// Drawings of one parameter: its range, and its trials.

import { el, setAttribute, setText, svg } from './dom.js';

/** @typedef {import('./types.js').Plot} Plot */

/**
 * @param {Plot['axis']} axis
 * @param {number} value
 * @returns {number} from 0 to 100
 */
function placeOn({ kind, min, max, log }, value) {
  const warp = log ? Math.log : Number;
  const margin = kind === 'real' || log ? 0 : 0.5;
  const width = warp(max + margin) - warp(min - margin);
  return width > 0 ? (100 * (warp(value) - warp(min - margin))) / width : 50;
}

/** The likely range, the default and the best, over the whole range of a parameter. */
function range() {
  const [band, fallback, best] = [svg('rect', { class: 'likely', height: '100' }), svg('path', { class: 'default' }), svg('path', { class: 'best' })];
  return {
    element: svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' }, band, fallback, best),
    /** @param {Plot} plot */
    update({ axis, low, high, best_value }) {
      setAttribute(band, 'x', String(placeOn(axis, low)));
      setAttribute(band, 'width', String(placeOn(axis, high) - placeOn(axis, low)));
      setAttribute(fallback, 'd', `M${placeOn(axis, axis.default)} 0V100`);
      setAttribute(best, 'd', `M${placeOn(axis, best_value)} 0V100`);
    },
  };
}

/** @param {HTMLElement} cell */
export function rangeCell(cell) {
  const [drawing, lowest, highest] = [range(), el('span'), el('span')];
  cell.append(el('div', { class: 'range' }, lowest, el('div', { class: 'plot' }, drawing.element), highest));
  return (/** @type {Plot} */ plot) => {
    drawing.update(plot);
    setText(lowest, String(plot.axis.min));
    setText(highest, String(plot.axis.max));
  };
}

/**
 * The loss at the bottom of the plots. It leaves out the worst trials, which would press all others into one line.
 * @param {number[]} losses
 */
export function scaleOfLosses(losses) {
  const sorted = losses.filter((loss) => loss > 0 && loss < 1).sort((a, b) => a - b);
  return sorted[Math.floor(0.95 * sorted.length)] ?? 1;
}

const share = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 2 });

/** @param {Plot['axis']} axis */
const labelsOf = ({ kind, min, max, log, choices }) => choices ?? (kind === 'switch' ? ['0 (off)', '1 (on)'] : [String(min), log ? 'log scale' : '', String(max)]);

/** @returns {import('./dom.js').View<Plot & {losses: number[], scale: number}>} */
export function trialsPlot() {
  const [name, best, worst, labels, drawing] = [el('b'), el('span', { class: 'muted' }), el('span'), el('div', { class: 'times' }), range()];
  // Each kind of dot is one path, so that hundreds of trials cost three elements.
  const dots = { early: svg('path', { class: 'dots early' }), late: svg('path', { class: 'dots late' }), beyond: svg('path', { class: 'dots beyond' }) };
  drawing.element.append(...Object.values(dots));
  const plot = el('div', { class: 'plot', role: 'img' }, drawing.element);
  return {
    element: el('figure', { class: 'trials' }, el('figcaption', {}, name, best),
      el('div', { class: 'drawing' }, el('div', { class: 'scores' }, el('span', {}, 'won'), worst), plot, labels)),
    update(shown) {
      const { axis, tried = [], losses, scale } = shown;
      const discrete = axis.kind === 'choice' || axis.kind === 'switch';
      setText(name, shown.name);
      setText(best, `${shown.pinned ? 'pinned at' : 'best'} ${shown.best}`);
      setText(worst, `−${share.format(scale)}`);
      setAttribute(plot, 'aria-label', `${tried.length} trials of ${shown.name}`);
      labels.classList.toggle('choices', discrete);
      if (labels.textContent !== labelsOf(axis).join('')) labels.replaceChildren(...labelsOf(axis).map((label) => el('span', { title: label }, label)));
      drawing.update(shown);
      const paths = { early: '', late: '', beyond: '' };
      tried.forEach((value, i) => {
        // Trials of one choice are spread sideways, or they would hide each other.
        const x = placeOn(axis, discrete ? value + 0.5 * (((i * 0.618) % 1) - 0.5) : value);
        const kind = losses[i] > scale || losses[i] >= 1 ? 'beyond' : 2 * i < tried.length ? 'early' : 'late';
        paths[kind] += `M${x.toFixed(1)} ${Math.min(100, (100 * losses[i]) / scale).toFixed(1)}h0`;
      });
      for (const kind of /** @type {const} */ (['early', 'late', 'beyond'])) setAttribute(dots[kind], 'd', paths[kind]);
    },
  };
}
