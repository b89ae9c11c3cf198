// Explains the lines, shapes and colours that a graph really has.

import { html, svg } from "../dom.js";
import { healthShape } from "../icons.js";
import { HEALTH_WORDS } from "../parts.js";

/** @type {Record<string, string>} */
export const FATES = {
  deleted: "gone",
  held: "waits for a finalizer",
  stuck: "terminating for ever",
  deferred: "goes once a finalizer is released",
  possible: "kin cannot tell",
  orphaned: "stays, released",
  kept: "stays",
  refused: "the delete is rejected",
};

const LINKS = { owner: "owns", member: "manages", contains: "holds", uses: "uses" };

/** @param {import("./family.js").Family} family */
export function relationsLegend({ vertices, crossings }) {
  const links = new Set([...vertices.values(), ...crossings].map(({ link }) => link));
  const healths = new Set([...vertices.values()].map(({ health }) => health?.status));
  const sample = (/** @type {string} */ link) =>
    svg("svg", { width: 26, height: 8, "aria-hidden": "true" }, svg("path", { class: `line ${link}`, d: "M1 4h24" }));
  return [
    ...Object.entries(LINKS).map(([link, word]) => links.has(link) && html("span", {}, sample(link), word)),
    ...Object.entries(HEALTH_WORDS).map(
      ([status, word]) => healths.has(status) && html("span", {}, healthShape(status), word.toLowerCase()),
    ),
  ];
}

/** @param {import("../types.js").Impact} impact */
export function fatesLegend({ effects, breaks, complete }) {
  const fates = new Set(effects.map(({ fate }) => fate));
  const entry = (/** @type {string} */ tone, /** @type {string} */ word) =>
    html("span", {}, html("span", { class: `swatch ${tone}` }), word);
  return [
    effects.some(({ dataLoss }) => dataLoss) && entry("data-loss", "data lost"),
    ...Object.keys(FATES).map((fate) => fates.has(fate) && entry(`fate-${fate}`, fate)),
    breaks.length > 0 && entry("fate-breaks", "breaks"),
    entry("fate-none", complete ? "untouched" : "no effect seen"),
    effects.some(({ recreatedBy }) => recreatedBy) && html("span", {}, "↻ comes back"),
  ];
}
