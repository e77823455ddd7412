// @ts-check
// Where the board lies on the canvas. All lengths are in the screen's own
// pixels, and cells take whole numbers of them, which keeps their edges sharp.

/** @typedef {import('./replay-film.js').Film} Film */
/** @typedef {import('./replay-film.js').Point} Point */

const rowPitch = Math.sqrt(3) / 2;
/** In CSS pixels. */
const border = 12, largestFitted = 56, largestCell = 112;
/** The focus is kept this share of the canvas away from its edges. */
const headroom = 0.3;

export class View {
  width = 0;
  height = 0;
  /** Pixels to a CSS pixel. */
  density = 1;
  /** A cell's width, the distance between rows, and how far a hexagon's tip reaches into the next. */
  cell = 1;
  pitch = 1;
  tip = 0;
  /** The board's top left corner. */
  left = 0;
  top = 0;
  /** Whether cells are large enough to be drawn one by one. */
  tiled = false;
  following = true;

  #film;
  /** The size that the user has asked for, before rounding; 0 fits the board. */
  #wanted = 0;
  #fittedCell = 1;

  /** @param {Film} film */
  constructor(film) {
    this.#film = film;
  }

  get fitted() {
    return this.#wanted === 0;
  }

  get closest() {
    return this.#wanted >= this.#largest();
  }

  get boardWidth() {
    return (this.#film.width + this.#overhang()) * this.cell;
  }

  get boardHeight() {
    return this.#film.height * this.pitch + this.tip;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} density
   */
  resize(width, height, density) {
    const middle = this.#onBoard([this.width / 2, this.height / 2]);
    this.#wanted *= density / this.density;
    Object.assign(this, { width, height, density });
    this.#rescale(middle, [width / 2, height / 2]);
  }

  /**
   * Keeps what is at the anchor in place.
   * @param {number} factor
   * @param {Point} [anchor]
   */
  zoom(factor, anchor = [this.width / 2, this.height / 2]) {
    const held = this.#onBoard(anchor);
    this.#wanted = Math.min(this.#largest(), (this.#wanted || this.cell) * factor);
    this.#rescale(held, anchor);
  }

  fit() {
    this.zoom(0);
    this.following = true;
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const margin = border * this.density;
    /**
     * @param {number} start
     * @param {number} board
     * @param {number} room
     */
    const within = (start, board, room) =>
      Math.round(board + 2 * margin <= room || this.fitted ? (room - board) / 2 : Math.min(margin, Math.max(room - margin - board, start)));
    this.left = within(this.left + dx, this.boardWidth, this.width);
    this.top = within(this.top + dy, this.boardHeight, this.height);
  }

  /** @param {Point} focus */
  keepInSight(focus) {
    const [x, y] = this.place(focus);
    /** @param {number} at @param {number} room */
    const shift = (at, room) => Math.max(room * headroom, Math.min(room * (1 - headroom), at)) - at;
    this.pan(shift(x, this.width), shift(y, this.height));
  }

  /**
   * Whole numbers are the middles of cells, even in the shifted rows of hexagons.
   * @param {Point} point
   * @returns {Point}
   */
  place([x, y]) {
    const shift = this.#overhang() * (1 - Math.abs((Math.abs(y) % 2) - 1));
    return [this.left + (x + 0.5 + shift) * this.cell, this.top + (y + 0.5) * this.pitch + this.tip / 2];
  }

  /**
   * Undoes place.
   * @param {Point} pixel
   * @returns {Point}
   */
  pointAt([px, py]) {
    const y = (py - this.top - this.tip / 2) / this.pitch - 0.5;
    return [(px - this.place([0, y])[0]) / this.cell, y];
  }

  /** @param {Point} pixel @returns {Point | undefined} */
  cellAt([px, py]) {
    const { width, height, hexagonal } = this.#film;
    /** @param {number} y @returns {Point} */
    const inRow = (y) => [Math.floor((px - this.left) / this.cell - (y & 1) * this.#overhang()), y];
    /** @param {Point} cell */
    const distance = (cell) => Math.hypot(this.place(cell)[0] - px, this.place(cell)[1] - py);
    const row = Math.floor((py - this.top) / this.pitch);
    const [x, y] = hexagonal && distance(inRow(row - 1)) < distance(inRow(row)) ? inRow(row - 1) : inRow(row);
    return x >= 0 && x < width && y >= 0 && y < height ? [x, y] : undefined;
  }

  #overhang() {
    return this.#film.hexagonal && this.#film.height > 1 ? 0.5 : 0;
  }

  #largest() {
    // Shapes may be of any size, so with no cells the board's size sets the zoom limit.
    return this.#film.cells ? largestCell * this.density : this.#fittedCell * 1000;
  }

  /** @param {Point} pixel @returns {Point} in shares of the board */
  #onBoard([x, y]) {
    return [(x - this.left) / this.boardWidth, (y - this.top) / this.boardHeight];
  }

  /** @param {Point} held a share of the board @param {Point} anchor the pixel where it stays */
  #rescale(held, anchor) {
    const { width, height, hexagonal, cells } = this.#film;
    const margins = 2 * border * this.density;
    const [across, down] = [Math.max(1, this.width - margins), Math.max(1, this.height - margins)];
    const rows = hexagonal ? (height + 1 / 3) * rowPitch : height;
    this.#setCell(Math.min(across / (width + this.#overhang()), down / rows, cells ? largestFitted * this.density : Infinity), Math.floor);
    // Rows are rounded too, and may have grown.
    if (this.tiled && this.boardHeight > down + margins / 2) this.#setCell(this.cell - 1, Math.floor);
    this.#fittedCell = this.cell;
    if (this.#wanted > this.cell) this.#setCell(this.#wanted, Math.round);
    else this.#wanted = 0;
    this.left = anchor[0] - held[0] * this.boardWidth;
    this.top = anchor[1] - held[1] * this.boardHeight;
    this.pan(0, 0);
  }

  /**
   * A hexagon's width is even, as odd rows are shifted by half of it.
   * @param {number} size
   * @param {(x: number) => number} round
   */
  #setCell(size, round) {
    const { hexagonal, cells } = this.#film;
    const unit = hexagonal ? 2 : 1;
    this.tiled = cells > 0 && size >= 2 + unit;
    const whole = this.tiled ? Math.round : Number;
    this.cell = this.tiled ? round(size / unit) * unit : size;
    this.pitch = hexagonal ? whole(this.cell * rowPitch) : this.cell;
    this.tip = hexagonal ? whole(this.pitch / 3) : 0;
  }
}
