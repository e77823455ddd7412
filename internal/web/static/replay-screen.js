// @ts-check
// Ties a film's player, view, canvases and controls together.

import { Board } from './replay-board.js';
import { watchSize } from './replay-dom.js';
import { listenToGestures } from './replay-gestures.js';
import { listenToKeys } from './replay-keys.js';
import { paintOverlay } from './replay-overlay.js';
import { Panel } from './replay-panel.js';
import { Player } from './replay-player.js';
import { unknownLook } from './replay-tiles.js';
import { View } from './replay-view.js';

/** @typedef {import('./replay-film.js').Film} Film */
/** @typedef {import('./replay-film.js').Point} Point */
/** @typedef {import('./replay-keys.js').Command} Command */

const zoomStep = 1.5;

/**
 * Shows a film until the signal ends it.
 * @param {HTMLElement} parent
 * @param {Film} film
 * @param {AbortSignal} signal
 * @param {(trouble: unknown, retry: () => void) => Node} explain
 */
export function showFilm(parent, film, signal, explain) {
  const view = new View(film);
  const player = new Player(film, signal, repaint);
  const panel = new Panel(film, player, obey);
  const board = new Board(panel.cells, film, view);
  const jump = Math.max(10, 10 ** Math.floor(Math.log10(film.last / 10)));
  /** @type {Point | undefined} */
  let pointer;
  /**
   * A game that has no focus leaves it at 0, 0.
   * @type {Point | undefined}
   */
  let focus;
  /** @type {unknown} */
  let explained;
  let scheduled = false;

  function repaint() {
    if (!scheduled) requestAnimationFrame(paint);
    scheduled = true;
  }

  /** @param {number} now */
  function paint(now) {
    scheduled = false;
    if (signal.aborted) return;
    player.tick(now);
    const { frame, trouble } = player;
    let pointedName = '';
    if (frame && view.width > 0 && view.height > 0) {
      const moved = `${frame.focus}` !== `${focus ?? [0, 0]}`;
      if (moved) focus = frame.focus;
      if (moved && view.following) view.keepInSight(frame.focus);
      const pointed = pointer && film.cells ? view.cellAt(pointer) : undefined;
      if (pointed) pointedName = (film.looks[frame.cells[pointed[1] * film.width + pointed[0]]] ?? unknownLook).name;
      board.paint(frame.cells);
      paintOverlay(panel.overlay, view, { shapes: frame.shapes, focus: film.cells ? focus : undefined, pointed });
    }
    if (trouble !== explained) panel.cover(...(trouble ? [explain(trouble, () => player.step(0))] : []));
    explained = trouble;
    panel.update(player, view, pointedName);
    if (player.playing) repaint();
  }

  function findFocus() {
    if (focus && view.following) view.keepInSight(focus);
  }

  /** @param {number} factor */
  function zoomOnFocus(factor) {
    view.zoom(factor, focus && view.following ? view.place(focus) : undefined);
    findFocus();
  }

  /**
   * Once the user moves the view, it stops following the focus.
   * @param {number} dx
   * @param {number} dy
   */
  function pan(dx, dy) {
    view.pan(dx, dy);
    view.following &&= view.fitted;
    repaint();
  }

  /** @param {number} factor @param {Point} anchor */
  function zoomAt(factor, anchor) {
    view.zoom(factor, anchor);
    const [x, y] = view.place(focus ?? [0, 0]);
    view.following = view.fitted || (view.following && x >= 0 && y >= 0 && x < view.width && y < view.height);
    repaint();
  }

  /** @type {Record<Command, () => void>} */
  const commands = {
    toggle: () => player.toggle(),
    back: () => player.step(-1),
    forward: () => player.step(1),
    jumpBack: () => player.step(-jump),
    jumpForward: () => player.step(jump),
    start: () => player.seek(0),
    end: () => player.seek(film.last),
    faster: () => player.changeSpeed(1),
    slower: () => player.changeSpeed(-1),
    zoomIn: () => zoomOnFocus(zoomStep),
    zoomOut: () => zoomOnFocus(1 / zoomStep),
    fit: () => view.fit(),
    follow() {
      view.following = !view.following;
      findFocus();
    },
    panUp: () => pan(0, view.height / 8),
    panDown: () => pan(0, -view.height / 8),
    panLeft: () => pan(view.width / 8, 0),
    panRight: () => pan(-view.width / 8, 0),
  };

  /** @param {Command} command */
  function obey(command) {
    commands[command]();
    repaint();
  }

  /** @param {Point | undefined} at */
  function point(at) {
    pointer = at;
    repaint();
  }

  parent.replaceChildren(panel.root);
  listenToKeys(panel.root, obey, signal);
  listenToGestures(panel.overlay, { pan, zoom: zoomAt, point, fitted: () => view.fitted }, signal);
  watchSize(panel.stage, signal, (width, height) => {
    view.resize(width, height, devicePixelRatio);
    findFocus();
    repaint();
  });
  if (!matchMedia('(prefers-reduced-motion: reduce)').matches) player.toggle();
}
