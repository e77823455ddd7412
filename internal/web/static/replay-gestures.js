// @ts-check
// The mouse and fingers on the board: drag, pinch, wheel and point.

/** @typedef {import('./replay-film.js').Point} Point */

/**
 * Places and distances are in the screen's own pixels.
 * @typedef {object} Gestures
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, anchor: Point) => void} zoom
 * @property {(at: Point | undefined) => void} point
 * @property {() => boolean} fitted
 * @property {(at: Point) => void} [tap] with it, a double click is two taps, and does not zoom
 */

/** A press that moves by fewer CSS pixels is a tap. */
const slack = 4;

/**
 * @param {HTMLElement} surface
 * @param {Gestures} on
 * @param {AbortSignal} signal
 */
export function listenToGestures(surface, on, signal) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let dragging = false;

  /** @param {MouseEvent} event @returns {Point} */
  function placeOf(event) {
    const box = surface.getBoundingClientRect();
    return [(event.clientX - box.left) * devicePixelRatio, (event.clientY - box.top) * devicePixelRatio];
  }

  /** The middle of the first two fingers, and how far apart they are. */
  function grip() {
    const [a, b = a] = pressed.values();
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }

  /** @param {PointerEvent} event */
  function press(event) {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, placeOf(event));
    dragging = pressed.size > 1;
    on.point(dragging ? undefined : placeOf(event));
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const [from, to] = [pressed.get(event.pointerId), placeOf(event)];
    if (!from) return on.point(to);
    dragging ||= Math.hypot(to[0] - from[0], to[1] - from[1]) > slack * devicePixelRatio;
    if (!dragging) return;
    const before = grip();
    pressed.set(event.pointerId, to);
    const after = grip();
    on.point(undefined);
    if (before.spread > 0 && after.spread > 0) on.zoom(after.spread / before.spread, [before.x, before.y]);
    on.pan(after.x - before.x, after.y - before.y);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    const at = pressed.get(event.pointerId);
    pressed.delete(event.pointerId);
    if (at && !dragging) on.tap?.(at);
  }

  /** @param {WheelEvent} event */
  function roll(event) {
    // With nothing left to zoom out of, the wheel scrolls the page.
    if (event.deltaY >= 0 && on.fitted() && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    // A pinch on a touchpad comes as small turns with Ctrl.
    on.zoom(Math.exp(Math.max(-0.4, Math.min(0.4, -pixels / (event.ctrlKey ? 100 : 400)))), placeOf(event));
  }

  surface.addEventListener('pointerdown', press, { signal });
  surface.addEventListener('pointermove', move, { signal });
  surface.addEventListener('pointerup', release, { signal });
  surface.addEventListener('pointercancel', (event) => pressed.delete(event.pointerId), { signal });
  // Lifting a finger fires pointerleave, but the tapped cell's label should stay.
  surface.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || on.point(undefined), { signal });
  if (!on.tap) surface.addEventListener('dblclick', (event) => on.zoom(2, placeOf(event)), { signal });
  surface.addEventListener('wheel', roll, { signal, passive: false });
}
