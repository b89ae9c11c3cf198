// The graph of an object, and beside it the same relations as links.

import { about, ask } from "../api.js";
import { html, swap } from "../dom.js";
import { describeGap } from "../gaps.js";
import { Diagram } from "../graph/diagram.js";
import { askFamily } from "../graph/family.js";
import { relationsLegend } from "../graph/legend.js";
import { callout, moment, note, objectLink, rows, section, tag } from "../parts.js";
import { isNamespace, objectUrl, searchUrl } from "../urls.js";
import { capitalised, dotted, number, toolName } from "../words.js";

/**
 * @import {Family} from "../graph/family.js"
 * @import {Blocker, Envelope, Item, Membership, Ref, Reference} from "../types.js"
 */

/** @type {Record<string, string>} */
const VERDICTS = {
  agree: "Its manager lists it, and its own marks agree.",
  listed: "Its manager lists it, but it bears no mark of that manager.",
  claimed: "Its marks name this manager, and no list confirms it.",
  shared: "Several managers list it, and may fight over it.",
  disagree: "One manager lists it, but its marks name another.",
  none: "No tool that kin knows manages it.",
  unknown: "kin could not see enough to tell.",
};

/** @type {Record<string, string>} */
const MEMBER_LISTS = {
  remote: "Its members are in another cluster.",
  unreadable: "Its member list is missing or could not be read.",
};

/**
 * @param {Ref} ref
 * @param {URLSearchParams} query
 * @returns {import("./object.js").Tab}
 */
export function relationsTab(ref, query) {
  const control = html("div", {});
  const diagram = new Diagram(ref, control);
  const aside = html("aside", {});
  const draw = async (/** @type {Item} */ item, /** @type {AbortSignal} */ signal) => {
    // In a whole namespace or application, use would drown ownership.
    const withUses = query.has("uses") ? query.get("uses") === "true" : !(isNamespace(ref) || item.membership);
    const href = objectUrl(ref, { uses: String(!withUses) });
    swap(
      control,
      html("a", { class: "toggle", href, role: "switch", "aria-checked": String(withUses) }, "Uses and used by"),
    );
    const { family, answers } = await askFamily(ref, withUses, signal);
    /** @type {(Envelope & {blockers: Blocker[]}) | undefined} */
    const why = family.root.health?.status === "Terminating" ? await ask("why", about(ref), signal) : undefined;
    diagram.show(family, relationsLegend(family));
    swap(aside, why && blockers(why.blockers), item.state === "present" && relations(item), contents(family));
    return why ? [...answers, why] : answers;
  };
  return { element: html("div", { class: "split" }, diagram.element, aside), draw };
}

/** @param {Item} item */
function relations(item) {
  const hasChildren =
    item.children.length > 0 || item.possibleChildren || !(item.membership || isNamespace(item.object));
  const above = item.parents ? [parents(item.parents)] : [manager(item), owners(item)];
  return [...above, item.membership && members(item.membership), hasChildren && children(item)];
}

/** @param {Ref[]} all Several are the candidates of a source that cannot tell. */
function parents(all) {
  const list = rows(all, (parent) => [objectLink(parent), all.length > 1 && tag("possible", "warn")]);
  return section("Parent", undefined, all.length > 0 ? list : note("It has none."));
}

/** @param {Blocker[]} all */
function blockers(all) {
  const row = (/** @type {Blocker} */ { object, finalizer, since, reason, nextStep }) => [
    objectLink(object),
    since && moment(since),
    finalizer && !reason.includes(finalizer) && note(html("code", {}, finalizer)),
    note(capitalised(reason)),
    note(html("strong", {}, "Next: "), nextStep),
  ];
  return all.length > 0 && callout("warn", "alert", "Why it is still terminating", rows(all, row, 5));
}

/** @param {Item} item */
function manager({ object: { namespace }, manager: { state, via, managers } }) {
  const isContested = state === "shared" || state === "disagree";
  const row = (/** @type {import("../types.js").Manager} */ { object, tool, presence = "present", sources = [] }) => [
    object && objectLink(object, namespace),
    presence !== "present" && tag(presence, "warn"),
    tag(toolName(tool), isContested ? "bad" : ""),
    ...sources.map(provenance),
  ];
  const through = via && ["Through ", html("a", { href: objectUrl(via) }, `${via.kind} ${via.name}`), ". "];
  return section("Manager", undefined, rows(managers, row), note(through, VERDICTS[state] ?? state));
}

/** @param {Record<string, string>} source */
function provenance(source) {
  const shortened = (/** @type {string} */ text) => text.replace(/([0-9a-f]{10})[0-9a-f]{30,}$/, "$1");
  const parts = Object.entries(source).map(([name, text]) => [
    html("dt", {}, name),
    html("dd", { title: text }, shortened(text)),
  ]);
  return html("dl", { class: "note provenance" }, parts.flat());
}

/** @param {Item} item */
function owners({ object: { namespace }, references, chain }) {
  const row = (/** @type {Reference} */ { target, state, controller, gap }) => [
    target ? objectLink(target, namespace) : "A reference that leads nowhere",
    state === "found" ? controller && tag("controller") : tag(state, "warn"),
    gap && note(describeGap(gap)),
  ];
  const further = chain.objects.slice(2);
  const above = further.length > 0 && rows(further, (owner) => [objectLink(owner, namespace), tag("further up")]);
  return section(
    "Owners",
    references.length,
    references.length > 0 ? rows(references, row) : note("It has none."),
    above,
  );
}

/** @param {Item} item */
function children({ object: { namespace }, children, possibleChildren = [], gaps, narrowed }) {
  const none = gaps.length > 0 || narrowed ? "None in what could be seen." : "It has none.";
  const all = [...children.map(({ object }) => object), ...possibleChildren];
  const list = rows(all, (child) => [
    objectLink(child, namespace),
    possibleChildren.includes(child) && tag("possible", "warn"),
  ]);
  return section("Children", all.length, all.length > 0 ? list : note(none));
}

/** @param {Membership} membership */
function members({ state, members, missing, withheld, unknown }) {
  const groups = Object.entries({ missing, withheld, unknown, "": members });
  const all = groups.flatMap(([problem, refs]) => refs.map((object) => ({ object, problem })));
  const list = rows(all, ({ object, problem }) => [objectLink(object), problem && tag(problem, "warn")], 20);
  return section("Members", all.length, state === "recorded" ? list : note(MEMBER_LISTS[state] ?? state));
}

/**
 * What a Namespace holds, by kind.
 * @param {Family} family
 */
function contents({ root, vertices }) {
  if (!isNamespace(root.ref)) {
    return undefined;
  }
  const inside = [...vertices.values()].filter(({ ref, state }) => ref.namespace === root.ref.name && !state);
  const byKind = [...Map.groupBy(inside, ({ ref }) => dotted(ref))].sort((a, b) => b[1].length - a[1].length);
  const row = (/** @type {(typeof byKind)[0]} */ [kind, ofKind]) => [
    html(
      "a",
      { class: "object", href: searchUrl(`kind:${kind} ns:${root.ref.name}`), title: kind },
      ofKind[0].ref.kind,
    ),
    html("span", { class: "quiet" }, number(ofKind.length)),
  ];
  return section("Contents", inside.length, rows(byKind, row, 20));
}
