// Draws a position, and turns clicks and drags into one of its legal moves.

import { draw } from "./dom.js";
import { shapes } from "./shapes.js";

/**
 * @typedef {import("./api.js").Move} Move
 * @typedef {{game: import("./api.js").Game, position: import("./api.js").Position, isTurned: boolean,
 *   moves: Move[]}} Scene `moves` are those that the user may make.
 */

export class Board {
  /** @type {SVGSVGElement} */
  #svg;
  /** @type {(move: string) => void} */
  #onMove;
  /** @type {Scene | undefined} */
  #scene;
  /** @type {string[]} The cells of the move that is being entered. */
  #path = [];
  /** @type {Element | null} */
  #dragged = null;

  /**
   * @param {SVGSVGElement} svg
   * @param {(move: string) => void} onMove
   */
  constructor(svg, onMove) {
    this.#svg = svg;
    this.#onMove = onMove;
    svg.addEventListener("pointerdown", (event) => this.#press(event));
    svg.addEventListener("pointermove", (event) => this.#drag(event));
    svg.addEventListener("pointerup", (event) => this.#release(event));
    svg.addEventListener("pointercancel", () => this.#render());
  }

  /**
   * @param {Scene} scene
   * @returns {void}
   */
  show(scene) {
    this.#scene = scene;
    this.#path = [];
    this.#render();
  }

  /**
   * @param {string[]} path
   * @returns {Move[]} the moves that start with it
   */
  #along(path) {
    return (this.#scene?.moves ?? []).filter(({ route }) => path.every((cell, nth) => route[nth] === cell));
  }

  /**
   * @param {PointerEvent} event
   * @param {string} name
   * @returns {string} that attribute of what is under the pointer
   */
  #under(event, name) {
    const element = document.elementFromPoint(event.clientX, event.clientY);
    return element?.closest(`[${name}]`)?.getAttribute(name) ?? "";
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #press(event) {
    if (event.button !== 0) return;
    if (this.#scene?.game.shape === "otrio") {
      const slot = this.#under(event, "data-move");
      this.#finish(this.#scene.moves.find(({ move }) => move === slot));
      return;
    }
    const cell = this.#under(event, "data-cell");
    if (cell !== this.#path.at(-1) && !this.#step(cell)) {
      this.#path = [];
      this.#step(cell);
    }
    this.#render();
    this.#dragged = this.#svg.querySelector(".carried");
    this.#svg.setPointerCapture(event.pointerId);
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #drag(event) {
    const toBoard = this.#svg.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toBoard);
    this.#dragged?.setAttribute("transform", `translate(${x} ${y})`);
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #release(event) {
    if (!this.#dragged) return;
    const cell = this.#under(event, "data-cell");
    if (cell !== this.#path.at(-1)) this.#step(cell);
    this.#render();
  }

  /**
   * Goes on to the next cell of a route, or straight to the end of the only one that ends there.
   * @param {string} cell
   * @returns {boolean} whether a move goes there
   */
  #step(cell) {
    const path = [...this.#path, cell];
    const onward = this.#along(path);
    if (onward.length > 0) {
      this.#path = path;
      this.#finish(onward.find(({ route }) => route.length === path.length));
      return true;
    }
    const direct = this.#along(this.#path).filter(({ route }) => route.at(-1) === cell);
    if (this.#path.length === 0 || direct.length !== 1) return false;
    this.#finish(direct[0]);
    return true;
  }

  /**
   * @param {Move | undefined} chosen
   * @returns {void}
   */
  #finish(chosen) {
    if (!chosen || !this.#scene) return;
    // Until the next position comes, the piece stays where it was put.
    this.#scene = { ...this.#scene, moves: [] };
    this.#path = chosen.route;
    this.#onMove(chosen.move);
  }

  /** @returns {void} */
  #render() {
    this.#dragged = null;
    if (!this.#scene) return;
    const { game, position, isTurned, moves } = this.#scene;
    const [shape, path] = [shapes[game.shape], this.#path];
    const size = Math.max(...position.board.map(({ y }) => y)) + 1;
    const candidates = this.#along(path);
    const next = new Set(candidates.map(({ route }) => route[path.length]));
    const taken = candidates[0]?.victims.slice(0, Math.max(path.length - 1, 0)) ?? [];
    const origin = position.board.find(({ cell }) => cell === path[0]);
    const isCapture = moves.some(({ victims }) => victims.length > 0);

    /** @type {SVGElement[]} */
    const carried = [];
    const cells = position.board.map((cell) => {
      const [column, row] = isTurned ? [size - 1 - cell.x, cell.y] : [cell.x, size - 1 - cell.y];
      const transform = `translate(${shape.centre(column, row).join(" ")})`;
      const group = draw("g", { "data-cell": cell.cell, transform });
      group.append(...shape.ground(cell, position.board.length === size * size));
      const isMoving = game.shape === "draughts" && origin !== undefined;
      const pieces = isMoving && cell === origin ? [] : shape.pieces(cell, game.players);
      group.append(...pieces);
      if (isMoving && cell.cell === path.at(-1)) {
        carried.push(draw("g", { class: "carried", transform }, ...shape.pieces(origin, game.players)));
      }
      if (taken.includes(cell.cell)) pieces[0]?.classList.add("taken");
      group.classList.toggle("last", position.last.includes(cell.cell));
      group.classList.toggle("chosen", path.includes(cell.cell));
      if (next.has(cell.cell) && game.shape === "draughts") {
        group.classList.add(isMoving ? "target" : "movable");
        if (isMoving) group.append(draw("circle", { class: "hint", r: 0.15 }));
        else if (isCapture) group.append(draw("circle", { class: "halo", r: 0.43 }));
      } else if (next.has(cell.cell)) {
        group.classList.add("open");
      }
      return group;
    });

    const frame = shape.frame(size);
    this.#svg.setAttribute("viewBox", frame.join(" "));
    this.#svg.setAttribute("class", game.shape);
    this.#svg.parentElement?.style.setProperty("--aspect", String(frame[2] / frame[3]));
    this.#svg.replaceChildren(...shape.border(size), ...cells, ...carried);
    for (const ring of this.#svg.querySelectorAll(".ring")) {
      ring.classList.toggle("open", moves.some(({ move }) => move === ring.getAttribute("data-move")));
    }
  }
}
