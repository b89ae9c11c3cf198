// The first page: what is here, who manages it, and what needs attention.

import { ask } from "../api.js";
import { html, swap } from "../dom.js";
import { notices } from "../gaps.js";
import { healthShape, icon, kindIcon } from "../icons.js";
import { HEALTH_WORDS, healthNote, note, objectLink, rows, section, tag } from "../parts.js";
import { namespaceRef, objectUrl, searchUrl } from "../urls.js";
import { capitalised, counted, dotted, keyOf, number, toolName } from "../words.js";

/** @import {Envelope, Finding, Overview, Tally, View} from "../types.js" */

/** @type {Record<string, string>} */
const SEVERITY_TONES = { error: "bad", warning: "warn" };

/** @returns {View} */
export function overview() {
  const blind = html("div", { class: "notices" });
  const heading = html("div", {});
  const contents = html("div", { class: "column" });
  const audited = html("div", { class: "panel" }, section("Audit findings", undefined, note("Auditing…")));
  const unhealthy = html("div", { class: "column" });
  const columns = html("div", { class: "columns" }, contents, html("div", { class: "column" }, audited, unhealthy));
  /** @type {Envelope[]} */
  const answers = [];

  const drawContents = (/** @type {Envelope & Overview} */ answer) => {
    answers[0] = answer;
    swap(blind, notices(answers));
    swap(heading, html("h1", {}, "Overview"), totals(answer));
    swap(contents, [namespaces(answer), managers(answer), kinds(answer)].map(panel));
    swap(unhealthy, answer.unhealthy.length > 0 && panel(attention(answer)));
  };
  const drawAudit = (/** @type {Envelope & {findings: Finding[]}} */ answer) => {
    answers[1] = answer;
    swap(blind, notices(answers));
    swap(audited, findings(answer.findings));
  };
  const refresh = async (/** @type {AbortSignal} */ signal) => {
    // The audit takes longer, and nothing else should wait for it.
    await Promise.all([ask("overview", {}, signal).then(drawContents), ask("audit", {}, signal).then(drawAudit)]);
  };
  return {
    title: "Overview",
    element: html("div", {}, blind, html("div", { class: "sheet" }, heading, columns)),
    refresh,
  };
}

/** @param {HTMLElement} content */
function panel(content) {
  return html("div", { class: "panel" }, content);
}

/** @param {Overview} answer */
function totals({ total, namespaces, kinds }) {
  const where = `${counted(kinds.length, "kind")} in ${counted(namespaces.length, "namespace")}`;
  return html("p", { class: "note totals" }, `${counted(total.objects, "object")} of ${where}`, troubles(total, true));
}

/**
 * @param {Tally} tally
 * @param {boolean} inWords
 */
function troubles({ failed, inProgress, terminating }, inWords) {
  const counts = Object.entries({ Failed: failed, InProgress: inProgress, Terminating: terminating });
  return counts
    .filter(([, count]) => count > 0)
    .map(([status, count]) => {
      const title = `${number(count)} ${HEALTH_WORDS[status].toLowerCase()}`;
      return html("span", { class: "health", title }, healthShape(status), inWords ? title : number(count));
    });
}

/** @param {Overview} answer */
function namespaces({ namespaces }) {
  const tile = (/** @type {Tally & {name: string}} */ entry) =>
    html(
      "a",
      { class: "tile", href: objectUrl(namespaceRef(entry.name)) },
      html("strong", { title: entry.name }, icon("namespace"), html("span", {}, entry.name)),
      html("span", { class: "facts" }, html("span", {}, counted(entry.objects, "object")), troubles(entry, false)),
    );
  const worstFirst = namespaces.toSorted((a, b) => b.failed - a.failed || b.objects - a.objects);
  const content =
    namespaces.length > 0 ? html("div", { class: "tiles" }, rows(worstFirst, tile, 24)) : note("None seen.");
  return section("Namespaces", namespaces.length, content);
}

/** @param {Overview} answer */
function managers({ managers, managerCount }) {
  const list = rows(managers, ({ object, tool, health }) => [
    objectLink(object),
    tag(toolName(tool)),
    healthNote(health),
  ]);
  const cut = managerCount > managers.length && note(`The first ${number(managers.length)}. Search for the others.`);
  return section(
    "Managers",
    managerCount,
    managerCount > 0 ? list : note("No Argo CD, Flux, Helm or other manager seen."),
    cut,
  );
}

/** @param {Overview} answer */
function kinds({ kinds }) {
  const chip = (/** @type {Overview["kinds"][0]} */ entry) => {
    const attributes = { class: "chip", href: searchUrl(`kind:${dotted(entry)}`), title: dotted(entry) };
    return html("a", attributes, kindIcon(entry), entry.kind, html("span", { class: "quiet" }, number(entry.objects)));
  };
  const mostFirst = kinds.toSorted((a, b) => b.objects - a.objects);
  return section("Kinds", kinds.length, html("div", { class: "chips" }, rows(mostFirst, chip, 18)));
}

/** @param {Overview} answer */
function attention({ total, unhealthy }) {
  const list = rows(unhealthy, ({ object, health }) => [objectLink(object), healthNote(health)]);
  return section("Not healthy", total.failed + total.inProgress + total.terminating, list);
}

/** @param {Finding[]} all */
function findings(all) {
  const row = (/** @type {Finding} */ { object, severity, rule, message, consequence, fix }) => [
    objectLink(object),
    tag(severity, SEVERITY_TONES[severity]),
    html(
      "details",
      { class: "note finding", "data-key": rule + keyOf(object) + message },
      html("summary", {}, capitalised(message)),
      html("p", {}, capitalised(consequence)),
      html("p", {}, html("strong", {}, "Fix: "), fix, " ", tag(rule)),
    ),
  ];
  const clean = html("p", { class: "note clean" }, icon("check"), "Nothing wrong in what kin could see.");
  return section("Audit findings", all.length, all.length > 0 ? rows(all, row, 8) : clean);
}
