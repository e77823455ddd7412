// @ts-check
// Paints what lies over the cells: the shapes, and marks for the focus and the pointer.

import { drawFigure, penOf, traceCell } from './replay-figures.js';

/** @typedef {import('./replay-film.js').Point} Point */
/** @typedef {import('./replay-film.js').Shape} Shape */
/** @typedef {import('./replay-view.js').View} View */

/** Among cells of fewer CSS pixels, the focus is hard to find. */
const tinyCell = 8;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {{shapes: Shape[], focus?: Point, pointed?: Point}} content
 */
export function paintOverlay(canvas, view, { shapes, focus, pointed }) {
  if (canvas.width !== view.width || canvas.height !== view.height) Object.assign(canvas, { width: view.width, height: view.height });
  const pen = penOf(canvas);
  pen.clearRect(0, 0, view.width, view.height);
  pen.lineCap = pen.lineJoin = 'round';
  for (const shape of shapes) drawShape(pen, view, shape);
  const tiny = view.cell < tinyCell * view.density;
  if (focus && tiny) {
    pen.beginPath();
    pen.arc(...view.place(focus), 10 * view.density, 0, 2 * Math.PI);
    highlight(pen, view.density);
  }
  if (pointed && !tiny) {
    traceCell(pen, view, view.place(pointed), 0);
    highlight(pen, view.density);
  }
}

/**
 * No shape is thinner than a pixel, however far out the view.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Shape} shape
 */
function drawShape(pen, view, { figure, at, to, size, ink, text }) {
  const width = Math.max(view.density, size * view.cell);
  if (figure !== 'line') return drawFigure(pen, figure, view.place(at), width, ink, text ?? '');
  pen.strokeStyle = ink;
  pen.lineWidth = width;
  pen.beginPath();
  pen.moveTo(...view.place(at));
  pen.lineTo(...view.place(to));
  pen.stroke();
}

/**
 * Strokes the path so that it shows on any colour.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} density
 */
function highlight(pen, density) {
  pen.strokeStyle = '#000000a0';
  pen.lineWidth = 4 * density;
  pen.stroke();
  pen.strokeStyle = '#ffffff';
  pen.lineWidth = 2 * density;
  pen.stroke();
}
