// Every match of a search.

import { ask } from "../api.js";
import { html, swap } from "../dom.js";
import { notices } from "../gaps.js";
import { healthNote, moment, note, objectLink, rows } from "../parts.js";
import { counted, number } from "../words.js";

/** @import {Summary, View} from "../types.js" */

const LIMIT = 1000;

/** @param {Summary} summary */
export function summaryRow({ object, health, created }) {
  return [objectLink(object), healthNote(health), created && moment(created)];
}

/**
 * @param {string} text
 * @returns {View}
 */
export function results(text) {
  const blind = html("div", { class: "notices" });
  const content = html("div", { class: "sheet" });
  const refresh = async (/** @type {AbortSignal} */ signal) => {
    /** @type {import("../search-box.js").Found} */
    const found = await ask("search", { q: text, limit: String(LIMIT) }, signal);
    const cut = found.total > LIMIT ? `, of which these are the best ${number(LIMIT)}` : "";
    swap(blind, notices([found]));
    swap(
      content,
      html("h1", {}, text || "Everything"),
      note(counted(found.total, "result") + cut),
      found.total > 0 && html("div", { class: "panel results" }, rows(found.matches, summaryRow, 100)),
    );
  };
  return { title: text || "Search", element: html("div", {}, blind, content), refresh };
}
