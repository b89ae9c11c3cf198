// The drawn graph, with its controls and its keys.

import { html, svg, swap } from "../dom.js";
import { icon } from "../icons.js";
import { fullName } from "../words.js";
import { drawBranch, drawCard, drawCrossing } from "./cards.js";
import { CARD, layOut } from "./layout.js";
import { Viewport } from "./viewport.js";

/**
 * @import {Child} from "../dom.js"
 * @import {Family, Vertex} from "./family.js"
 * @import {Card} from "./layout.js"
 */

const UNFOLD_STEP = 20;
const ZOOM_STEP = 1.25;
/** Below this scale names cannot be read, so a large graph opens on its subject instead of whole. */
const LEGIBLE_SCALE = 0.76;
/** More would be a tangle, so then each shows only while one of its ends has the pointer or the focus. */
const MAX_PLAIN_CROSSINGS = 8;

export class Diagram {
  #lines = svg("g");
  #faces = svg("g");
  #legend = html("div", { class: "legend" });
  #refold = html("button", { class: "plain", hidden: true, onclick: () => this.#foldAll() }, "Fold again");
  #viewport;
  /** @type {Family | undefined} */
  #family;
  /** @type {Card[]} */
  #cards = [];
  /** @type {Map<string, number>} */
  #unfolded = new Map();

  /**
   * @param {import("../types.js").Ref} subject
   * @param {Child} control
   */
  constructor(subject, control) {
    const content = svg("g", { class: "content" }, this.#lines, this.#faces);
    const surface = svg(
      "svg",
      {
        class: "surface",
        role: "group",
        "aria-label": `Graph of ${fullName(subject)}. The arrow keys move between objects.`,
        onclick: (/** @type {Event} */ event) => this.#unfold(this.#cardAt(event)),
        onkeydown: (/** @type {KeyboardEvent} */ event) => this.#pressed(event),
        onpointerover: (/** @type {Event} */ event) => this.#highlight(this.#cardAt(event)),
      },
      content,
    );
    this.#viewport = new Viewport(surface, content);
    const controls = html("div", { class: "controls" }, control, this.#refold, this.#zoomButtons());
    this.element = html("div", { class: "diagram" }, controls, surface, this.#legend);
    new ResizeObserver(() => this.#settle()).observe(this.element);
  }

  /**
   * @param {Family} family
   * @param {Child} legend
   */
  show(family, legend) {
    this.#family = family;
    swap(this.#legend, legend);
    this.#draw();
    this.#settle();
  }

  #zoomButtons() {
    /** @type {(drawing: import("../icons.js").Drawing, label: string, onclick: () => void) => HTMLElement} */
    const button = (drawing, label, onclick) =>
      html("button", { class: "square", "aria-label": label, title: label, onclick }, icon(drawing));
    return html(
      "div",
      { class: "zoom" },
      button("minus", "Zoom out", () => this.#viewport.zoom(1 / ZOOM_STEP)),
      button("plus", "Zoom in", () => this.#viewport.zoom(ZOOM_STEP)),
      button("fit", "Fit", () => this.#fit()),
    );
  }

  #draw() {
    const family = /** @type {Family} */ (this.#family);
    this.#cards = layOut(family.root, this.#unfolded);
    const branches = this.#cards.map((card) => card.parent && drawBranch(card.parent, card));
    swap(this.#lines, this.#crossings(family), branches);
    swap(
      this.#faces,
      this.#cards.map((card) => drawCard(card, family)),
    );
    this.#refold.hidden = this.#unfolded.size === 0;
  }

  /** @param {Family} family */
  #crossings({ crossings }) {
    /** @type {Map<Vertex, Card>} */
    const cardOf = new Map(this.#cards.flatMap((card) => card.vertices.map((vertex) => [vertex, card])));
    const lines = new Map();
    for (const crossing of crossings) {
      const [from, to] = [cardOf.get(crossing.from), cardOf.get(crossing.to)];
      const id = from && to && from !== to && to.parent !== from && from.parent !== to && from.id + to.id;
      if (id && !lines.has(id)) {
        lines.set(id, drawCrossing(from, to, crossing.link));
      }
    }
    this.#lines.classList.toggle("tangled", lines.size > MAX_PLAIN_CROSSINGS);
    return [...lines.values()];
  }

  /** @param {number} [least] */
  #fit(least) {
    const [xs, ys] = [this.#cards.map(({ x }) => x), this.#cards.map(({ y }) => y)];
    const [right, bottom] = [Math.max(...xs) + CARD.width, Math.max(...ys) + CARD.height];
    this.#viewport.fit({ left: Math.min(...xs), top: Math.min(...ys), right, bottom }, least);
  }

  #settle() {
    if (this.#family && !this.#viewport.isMoved) {
      this.#fit(LEGIBLE_SCALE);
    }
  }

  #foldAll() {
    this.#unfolded.clear();
    this.#draw();
    this.#fit(LEGIBLE_SCALE);
  }

  /** @param {Card | undefined} card */
  #unfold(card) {
    if (card && card.vertices.length > 1) {
      this.#unfolded.set(card.id, (this.#unfolded.get(card.id) ?? 0) + UNFOLD_STEP);
      this.#draw();
      this.#settle();
      this.#focus(this.#cards.find(({ vertices }) => vertices[0] === card.vertices[0]));
    }
  }

  /** @param {Event} event */
  #cardAt({ target }) {
    const id = target instanceof Element && target.closest(".card")?.getAttribute("data-key");
    return this.#cards.find((card) => card.id === id);
  }

  /** @param {Card | undefined} card */
  #highlight(card) {
    for (const line of this.#lines.querySelectorAll("path")) {
      line.classList.toggle("lit", Boolean(card) && [line.dataset.from, line.dataset.to].includes(card?.id));
    }
  }

  /** @param {Card | undefined} card */
  #focus(card) {
    const element = card && this.#faces.children[this.#cards.indexOf(card)];
    if (element instanceof SVGElement) {
      element.focus({ preventScroll: true });
      this.#viewport.reveal(element);
      this.#highlight(card);
    }
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const card = this.#cardAt(event) ?? this.#cards[0];
    const column = this.#cards.filter(({ x }) => x === card.x).sort((a, b) => a.y - b.y);
    const neighbours = card.parent ? [card.parent, ...card.cards] : card.cards;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.#focus(column[column.indexOf(card) - 1]),
      ArrowDown: () => this.#focus(column[column.indexOf(card) + 1]),
      ArrowLeft: () => this.#focus(neighbours.find(({ x }) => x < card.x)),
      ArrowRight: () => this.#focus(neighbours.find(({ x }) => x > card.x)),
      Enter: card.vertices.length > 1 ? () => this.#unfold(card) : undefined,
      "+": () => this.#viewport.zoom(ZOOM_STEP),
      "-": () => this.#viewport.zoom(1 / ZOOM_STEP),
      0: () => this.#fit(),
    };
    const action = actions[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }
}
