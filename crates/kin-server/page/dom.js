// Builds elements. Text only ever becomes a text node or an attribute's value, so cluster text cannot become markup.

/**
 * @typedef {Node | string | false | null | undefined} Leaf
 * @typedef {Leaf | Leaf[]} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: never) => unknown)>} Attributes
 */

/** Characters that would hide or reorder the text around them. */
const INVISIBLE = /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu;

/** @param {string} text */
export function legible(text) {
  return text.replace(INVISIBLE, "\uFFFD");
}

/** @param {Child[]} children */
function nodes(children) {
  const present = children.flat().filter((child) => typeof child === "string" || child instanceof Node);
  const fragment = document.createDocumentFragment();
  present.forEach((child) => fragment.append(typeof child === "string" ? legible(child) : child));
  return fragment;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function under `onclick` listens to `click`. `false` leaves an attribute out.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(nodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces a container's content without disturbing a reader: equal content stays as it is, and otherwise the focus
 * and the open `details` carry over, by their `data-key` or `href`.
 * @param {Element} container
 * @param {Child[]} children
 */
export function swap(container, ...children) {
  const fresh = nodes(children);
  const opened = new Map([...container.querySelectorAll("details")].map((old) => [old.dataset.key, old.open]));
  for (const details of fresh.querySelectorAll("details")) {
    details.open = opened.get(details.dataset.key) ?? details.open;
  }
  const old = container.childNodes;
  if (old.length === fresh.childNodes.length && [...old].every((node, at) => node.isEqualNode(fresh.childNodes[at]))) {
    return;
  }
  const focused = container.contains(document.activeElement) ? identity(document.activeElement) : null;
  container.replaceChildren(fresh);
  if (focused) {
    const candidates = /** @type {NodeListOf<HTMLElement>} */ (container.querySelectorAll("a, button, summary, g"));
    [...candidates].find((element) => identity(element) === focused)?.focus({ preventScroll: true });
  }
}

/** @param {Element | null} element */
function identity(element) {
  return element?.getAttribute("data-key") ?? element?.getAttribute("href");
}
