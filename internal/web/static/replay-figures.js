// @ts-check
// The plain forms of which cells and shapes are made.

/** @typedef {import('./replay-film.js').Figure} Figure */
/** @typedef {import('./replay-film.js').Point} Point */
/** @typedef {import('./replay-view.js').View} View */

const letterFont = 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace';

/** @param {HTMLCanvasElement} canvas @param {CanvasRenderingContext2DSettings} [settings] */
export function penOf(canvas, settings) {
  const pen = canvas.getContext('2d', settings);
  if (!pen) throw new Error('This browser cannot draw on a canvas.');
  return pen;
}

/**
 * Draws any figure but a line. A letter's size is its height.
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure} figure
 * @param {Point} middle
 * @param {number} size
 * @param {string} ink
 * @param {string} text
 * @param {boolean} [heavy] thickens a letter's strokes
 */
export function drawFigure(pen, figure, [x, y], size, ink, text, heavy = false) {
  pen.fillStyle = pen.strokeStyle = ink;
  pen.beginPath();
  switch (figure) {
    case 'square':
      return pen.fillRect(x - size / 2, y - size / 2, size, size);
    case 'box':
      pen.lineWidth = Math.min(size / 5, 1.5);
      return pen.strokeRect(x - size / 2, y - size / 2, size, size);
    case 'disc':
      pen.arc(x, y, size / 2, 0, 2 * Math.PI);
      return pen.fill();
    case 'ring':
      // A wide ring, such as an orbit, stays a thin line.
      pen.lineWidth = Math.min(size / 5, Math.max(1, Math.sqrt(size) * 0.8), 8);
      pen.arc(x, y, Math.max(0, size - pen.lineWidth) / 2, 0, 2 * Math.PI);
      return pen.stroke();
    case 'letter': {
      pen.font = `700 ${size}px ${letterFont}`;
      pen.textAlign = 'center';
      const { actualBoundingBoxAscent: above, actualBoundingBoxDescent: below } = pen.measureText(text);
      const baseline = y + (above - below) / 2;
      if (heavy) {
        pen.lineJoin = 'round';
        pen.lineWidth = size / 6;
        pen.strokeText(text, x, baseline);
      }
      return pen.fillText(text, x, baseline);
    }
  }
}

/**
 * Makes the outline of a cell the canvas's current path.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Point} middle
 * @param {number} inset from the cell's edges
 */
export function traceCell(pen, { cell, pitch, tip }, [x, y], inset) {
  const scale = (cell - 2 * inset) / cell;
  const [side, shoulder, peak] = [cell, pitch - tip, pitch + tip].map((length) => (length * scale) / 2);
  pen.beginPath();
  for (const [dx, dy] of [[0, -peak], [side, -shoulder], [side, shoulder], [0, peak], [-side, shoulder], [-side, -shoulder]]) {
    pen.lineTo(x + dx, y + dy);
  }
  pen.closePath();
}
