// Pan and zoom, by dragging, the wheel and two fingers.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

const SCALES = { least: 0.08, most: 2.5 };
/** Clear of the controls above and the legend below. */
const MARGIN = { x: 24, y: 60 };
/** A press that moves further than this is no click. */
const DRAG_PIXELS = 4;

export class Viewport {
  #surface;
  #content;
  #x = 0;
  #y = 0;
  #scale = 1;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #travelled = 0;
  /** Until the reader moves the picture, it may be fitted again as it changes. */
  isMoved = false;

  /**
   * @param {SVGSVGElement} surface
   * @param {SVGGElement} content
   */
  constructor(surface, content) {
    this.#surface = surface;
    this.#content = content;
    surface.addEventListener("wheel", (event) => this.#wheeled(event), { passive: false });
    surface.addEventListener("pointerdown", (event) => {
      this.#pointers.set(event.pointerId, event);
      this.#travelled = 0;
    });
    surface.addEventListener("pointermove", (event) => this.#dragged(event));
    surface.addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    surface.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    surface.addEventListener("dragstart", (event) => event.preventDefault());
  }

  /**
   * Shows all of a box or, if that takes a scale below `least`, as much as fits around the origin.
   * @param {Box} box
   * @param {number} least
   */
  fit({ left, top, right, bottom }, least = SCALES.least) {
    const { width, height } = this.#surface.getBoundingClientRect();
    const scale = Math.min((width - 2 * MARGIN.x) / (right - left), (height - 2 * MARGIN.y) / (bottom - top));
    this.#scale = Math.min(Math.max(scale, least), 1.1);
    const offset = (/** @type {number} */ room, /** @type {number} */ margin, /** @type {number[]} */ ...ends) => {
      const [start, end] = ends.map((position) => position * this.#scale);
      const fits = end - start <= room - 2 * margin + 1;
      return fits ? (room - start - end) / 2 : Math.min(margin - start, Math.max(room / 2, room - margin - end));
    };
    this.#x = offset(width, MARGIN.x, left, right);
    this.#y = offset(height, MARGIN.y, top, bottom);
    this.#apply();
  }

  /**
   * @param {number} factor
   * @param {{clientX: number, clientY: number}} [still] The point that stays where it is; the middle by default.
   */
  zoom(factor, still) {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    const [x, y] = still ? [still.clientX - left, still.clientY - top] : [width / 2, height / 2];
    const scale = Math.min(Math.max(this.#scale * factor, SCALES.least), SCALES.most);
    const growth = scale / this.#scale - 1;
    this.#scale = scale;
    this.pan((this.#x - x) * growth, (this.#y - y) * growth);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.#x += right;
    this.#y += down;
    this.isMoved = true;
    this.#apply();
  }

  /** @param {Element} element */
  reveal(element) {
    const [outer, inner] = [this.#surface.getBoundingClientRect(), element.getBoundingClientRect()];
    const right = Math.max(outer.left + MARGIN.x - inner.left, 0) + Math.min(outer.right - MARGIN.x - inner.right, 0);
    const down = Math.max(outer.top + MARGIN.y - inner.top, 0) + Math.min(outer.bottom - MARGIN.y - inner.bottom, 0);
    this.pan(right, down);
  }

  #apply() {
    this.#content.setAttribute("transform", `translate(${this.#x} ${this.#y}) scale(${this.#scale})`);
  }

  /** @param {WheelEvent} event */
  #wheeled(event) {
    event.preventDefault();
    // Browsers report a pinch on a touchpad as a wheel with the control key.
    if (event.ctrlKey || event.metaKey) {
      this.zoom(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 120), event);
    } else {
      this.pan(-event.deltaX, -event.deltaY);
    }
  }

  /** @param {PointerEvent} event */
  #dragged(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before || event.buttons !== 1) {
      return;
    }
    const other = [...this.#pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    this.#pointers.set(event.pointerId, event);
    this.#travelled += distance(before, event);
    if (this.#travelled <= DRAG_PIXELS) {
      return;
    }
    // With the pointer captured, the click that ends a drag goes to the surface and not to a card.
    this.#surface.setPointerCapture(event.pointerId);
    if (other) {
      this.zoom(distance(event, other) / Math.max(distance(before, other), 1), other);
    } else {
      this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
    }
  }
}

/**
 * @param {PointerEvent} one
 * @param {PointerEvent} other
 */
function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
