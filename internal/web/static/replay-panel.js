// @ts-check
// The controls and the words around the board.

import { setAttribute, setText } from './dom.js';
import { whole } from './format.js';
import { element, icon, label } from './replay-dom.js';
import { downloadURL } from './replay-film.js';
import { keyHelp } from './replay-keys.js';
import { speeds } from './replay-player.js';
import { Table } from './replay-table.js';
import { grouped } from './scores.js';

/** @typedef {import('./replay-film.js').Fact} Fact */
/** @typedef {import('./replay-film.js').Film} Film */
/** @typedef {import('./replay-keys.js').Command} Command */
/** @typedef {import('./replay-player.js').Player} Player */
/** @typedef {import('./replay-view.js').View} View */

const playIcon = 'M8 5.5v13l10.5-6.5z', pauseIcon = 'M7 6h2.5v12H7zM14.5 6H17v12h-2.5z';

/** @type {[command: Command, name: string, path: string][]} */
const transport = [
  ['start', 'Go to the start', 'M6 6v12M17 6l-6 6 6 6'],
  ['back', 'Step back', 'M15 6l-6 6 6 6'],
  ['toggle', 'Play', playIcon],
  ['forward', 'Step forward', 'M9 6l6 6-6 6'],
  ['end', 'Go to the end', 'M18 6v12M7 6l6 6-6 6'],
];

/** @type {typeof transport} */
const lens = [
  ['zoomOut', 'Zoom out', 'M6 12h12'],
  ['zoomIn', 'Zoom in', 'M6 12h12M12 6v12'],
  ['fit', 'Fit the whole board', 'M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4'],
  ['follow', 'Follow the action', 'M12 3v4M12 17v4M3 12h4M17 12h4M12 7a5 5 0 100 10 5 5 0 000-10'],
];

export class Panel {
  cells = element('canvas', 'cells');
  overlay = element('canvas', 'overlay');
  #banner = element('p', 'banner');
  #pointed = element('p', 'pointed');
  #notice = element('div', 'overlaid');
  stage = element('div', 'stage', this.cells, this.overlay, this.#banner, this.#pointed, this.#notice);
  root = element('section', 'viewer');

  #film;
  #scrub = element('input', 'scrub');
  #position = element('span', 'position');
  #speed = element('select', 'speed', ...speeds.map((speed) => new Option(`${whole(speed)}/s`, `${speed}`)));
  #facts = element('dl', 'facts');
  #table = new Table();
  /** @type {Map<Command, HTMLButtonElement>} */
  #buttons = new Map();

  /**
   * @param {Film} film
   * @param {Player} player
   * @param {(command: Command) => void} obey
   */
  constructor(film, player, obey) {
    this.#film = film;
    Object.assign(this.#scrub, { type: 'range', min: 0, max: film.last, ariaLabel: 'Position' });
    Object.assign(this.overlay, { role: 'img', ariaLabel: 'The board' });
    this.#banner.setAttribute('role', 'status');
    label(this.#speed, 'Speed, in moves a second');
    this.#scrub.oninput = () => player.seek(this.#scrub.valueAsNumber);
    this.#speed.onchange = () => player.changeSpeed(this.#speed.selectedIndex - speeds.indexOf(player.speed));

    /** @param {typeof transport} buttons */
    const group = (buttons) => element('div', 'group', ...buttons.map((button) => this.#button(...button, obey)));
    const timeline = element('div', 'timeline', this.#scrub, this.#position);
    const keys = keyHelp.map(([keys, help]) => element('span', '', ...keys.map((key) => element('kbd', '', key)), ` ${help}`));
    this.root.append(
      this.#facts,
      element('div', 'middle', this.stage, this.#table.root),
      element('div', 'controls', group(transport), timeline, this.#speed, group(lens)),
      element('div', 'foot', film.name ? aboutAnswer(film) : aboutMatch(film), element('p', 'keys', ...keys)),
    );
  }

  /**
   * @param {Player} player
   * @param {View} view
   * @param {string} pointed what is under the pointer
   */
  update({ frame, position, playing, speed, waiting }, view, pointed) {
    const { last, fault } = this.#film;
    const faulty = fault !== undefined && frame?.n === last;
    this.#scrub.valueAsNumber = Math.floor(position);
    if (this.#speed.dataset.speed !== `${speed}`) this.#speed.value = this.#speed.dataset.speed = `${speed}`;
    // Figure spaces keep the scrubber's width steady as the digits grow.
    setText(this.#position, `${whole(frame?.n ?? 0).padStart(whole(last).length, '\u2007')} / ${whole(last)}`);
    setText(this.#banner, faulty ? sentence(fault) : (frame?.banner ?? ''));
    setText(this.#pointed, pointed);
    const facts = frame?.facts ?? [];
    this.#showFacts(this.#film.name ? [['score', grouped(frame?.score || undefined)], ...facts] : facts);
    this.#table.show(frame?.panel ?? []);
    this.#banner.classList.toggle('replay-fault', faulty);
    // The banner must not cover the cell that it describes.
    this.#banner.classList.toggle('replay-raised', frame !== undefined && view.place(frame.focus)[1] > view.height * 0.75);
    this.stage.classList.toggle('replay-zoomed', !view.fitted);
    this.stage.ariaBusy = `${waiting}`;
    for (const [command, button] of this.#buttons) {
      if (command === 'follow') button.ariaPressed = `${view.following}`;
      if (command === 'zoomIn') button.ariaDisabled = `${view.closest}`;
      if (command === 'zoomOut' || command === 'fit') button.ariaDisabled = `${view.fitted}`;
      if (command === 'toggle' && (button.title === 'Pause') !== playing) {
        label(button, playing ? 'Pause' : 'Play');
        button.replaceChildren(icon(playing ? pauseIcon : playIcon));
      }
    }
  }

  /**
   * Covers the board with a notice, or with none.
   * @param {...Node} notice
   */
  cover(...notice) {
    this.#notice.replaceChildren(...notice);
  }

  /** @param {Fact[]} facts */
  #showFacts(facts) {
    const items = this.#facts.children;
    while (items.length > facts.length) items[facts.length].remove();
    while (items.length < facts.length) this.#facts.append(element('div', '', element('dt', ''), element('dd', '')));
    facts.forEach(([name, value], i) => {
      const [term, detail] = items[i].children;
      const widest = term.textContent === name ? (detail.getAttribute('data-widest') ?? '') : '';
      setAttribute(detail, 'data-widest', value.length > widest.length ? value : widest);
      setText(term, name);
      setText(detail, value);
    });
  }

  /**
   * @param {Command} command
   * @param {string} name
   * @param {string} path
   * @param {(command: Command) => void} obey
   */
  #button(command, name, path, obey) {
    const button = Object.assign(element('button', command, icon(path)), { type: 'button', onclick: () => obey(command) });
    // A click does not take the focus, or Space would repeat it rather than play.
    button.onmousedown = (event) => event.preventDefault();
    label(button, name);
    this.#buttons.set(command, button);
    return button;
  }
}

/** @param {string} text */
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Film} film */
const aboutMatch = (film) => element('p', 'about', element('span', '', sentence(film.outcome ?? '')), element('code', '', film.file ?? ''));

/** @param {Film} film */
function aboutAnswer(film) {
  const verdict = film.fault ? element('span', 'invalid', sentence(film.fault)) : element('span', '', `Final score ${grouped(film.score)}`);
  const download = Object.assign(element('a', '', 'Download this answer'), { href: downloadURL(film), download: '' });
  const about = element('p', 'about', verdict, element('code', '', film.hash.slice(0, 8)), download);
  if (film.part) verdict.after(element('span', '', `Part ${film.part}`));
  return about;
}
