// Small pieces that several views share.

import { html } from "./dom.js";
import { healthShape, icon, kindIcon } from "./icons.js";
import { objectUrl } from "./urls.js";
import { ago, fullName, number } from "./words.js";

/**
 * @import {Child} from "./dom.js"
 * @import {Drawing} from "./icons.js"
 * @import {Health, Ref} from "./types.js"
 */

/** @type {Record<string, string>} */
export const HEALTH_WORDS = {
  Current: "Healthy",
  InProgress: "In progress",
  Failed: "Failed",
  Terminating: "Terminating",
};

const PAGE_OF_ROWS = 200;

/**
 * @param {Ref} ref
 * @param {string} here A namespace that goes without saying.
 */
export function objectLink(ref, here = "") {
  const href = ref.urn || ref.address ? undefined : objectUrl(ref);
  const namespace = ref.namespace && ref.namespace !== here && html("span", { class: "quiet" }, `${ref.namespace}/`);
  const label = [html("span", { class: "kind" }, ref.kind), " ", html("span", { class: "name" }, namespace, ref.name)];
  return html("a", { class: "object", href, title: fullName(ref) }, kindIcon(ref), html("span", {}, label));
}

/** @param {Health | undefined} health */
export function healthNote(health) {
  if (!health) {
    return undefined;
  }
  const word = health.status === "Current" ? undefined : health.reason;
  const text = [word ?? HEALTH_WORDS[health.status] ?? health.status, readyCount(health)].filter(Boolean).join(" · ");
  return html("span", { class: "health" }, healthShape(health.status), text);
}

/** @param {Health | undefined} health */
export function readyCount(health) {
  return health?.ready?.includes("/") ? health.ready : undefined;
}

/**
 * @param {string} text
 * @param {string} tone
 */
export function tag(text, tone = "") {
  return html("span", { class: `tag ${tone}` }, text);
}

/** @param {string} timestamp */
export function moment(timestamp) {
  return html("time", { datetime: timestamp, title: timestamp }, ago(timestamp));
}

/**
 * @param {string} title
 * @param {number | undefined} count
 * @param {Child[]} children
 */
export function section(title, count, ...children) {
  const heading = html("h2", {}, title, count ? html("span", { class: "count" }, number(count)) : undefined);
  return html("section", { "aria-label": title }, heading, ...children);
}

/** @param {Child[]} children */
export function note(...children) {
  return html("p", { class: "note" }, ...children);
}

/**
 * @param {"bad" | "warn" | "good" | "fate-breaks"} tone
 * @param {Drawing} drawing
 * @param {string} title
 * @param {Child[]} children
 */
export function callout(tone, drawing, title, ...children) {
  return html("div", { class: `callout ${tone}` }, html("h3", {}, icon(drawing), title), ...children);
}

/**
 * A list that draws its first rows, and more on request, so that its length costs nothing.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Child} draw
 * @param {number} first
 */
export function rows(items, draw, first = 12) {
  const list = html("ul", { class: "rows" });
  const extend = (/** @type {number} */ from, /** @type {number} */ to) => {
    list.append(...items.slice(from, to).map((item) => html("li", {}, draw(item))));
    if (to < items.length) {
      const onclick = () => {
        more.remove();
        extend(to, to + PAGE_OF_ROWS);
        list.children[to].querySelector("a")?.focus();
      };
      const more = html("li", {}, html("button", { class: "plain", onclick }, `${number(items.length - to)} more`));
      list.append(more);
    }
  };
  extend(0, first);
  return list;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function emptyState(title, ...children) {
  return html("div", { class: "empty" }, html("h2", {}, title), html("p", {}, ...children));
}
