// Search as you type: a combobox in the top bar.

import { ask } from "./api.js";
import { html, swap } from "./dom.js";
import { icon } from "./icons.js";
import { healthNote, objectLink } from "./parts.js";
import { go, searchUrl } from "./urls.js";
import { counted } from "./words.js";

/**
 * @import {Envelope, Summary} from "./types.js"
 * @typedef {Envelope & {matches: Summary[], total: number}} Found
 */

const SUGGESTIONS = 9;
const PAUSE_MS = 60;

export class SearchBox {
  #list = html("ul", { id: "suggestions", role: "listbox", "aria-label": "Matches" });
  #footer = html("div", { class: "footer", role: "status" });
  #popup = html("div", { class: "popup", hidden: true }, this.#list, this.#footer);
  #input = html("input", {
    type: "text",
    role: "combobox",
    placeholder: "Search by name, kind, namespace or label",
    "aria-label": "Search",
    "aria-controls": "suggestions",
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
    maxlength: 256,
    oninput: () => this.#typed(),
    onfocus: () => this.#typed(),
    onblur: () => this.#close(),
    onkeydown: (/** @type {KeyboardEvent} */ event) => this.#pressed(event),
  });
  element = html("search", {}, icon("search"), this.#input, html("kbd", {}, "/"), this.#popup);
  #pending = new AbortController();
  /** Settles once the suggestions are those of the text in the box. */
  #settled = Promise.resolve();
  #chosen = 0;

  constructor() {
    // Pressing on a suggestion must not blur the box, which would take the suggestion away before the click.
    this.#popup.addEventListener("mousedown", (event) => event.preventDefault());
    addEventListener("popstate", () => {
      this.#input.value = "";
      this.#input.blur();
    });
  }

  focus() {
    this.#input.focus();
    this.#input.select();
  }

  #close() {
    this.#pending.abort();
    this.#popup.hidden = true;
    this.#input.ariaExpanded = "false";
  }

  #typed() {
    this.#pending.abort();
    this.#pending = new AbortController();
    const text = this.#input.value.trim();
    if (text) {
      this.#settled = this.#suggest(text, this.#pending.signal);
    } else {
      this.#close();
    }
  }

  /**
   * @param {string} text
   * @param {AbortSignal} signal
   */
  async #suggest(text, signal) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    try {
      this.#draw(text, await ask("search", { q: text, limit: String(SUGGESTIONS) }, signal));
    } catch (error) {
      if (signal.aborted) {
        return;
      }
      swap(this.#list);
      swap(this.#footer, `The search failed: ${/** @type {Error} */ (error).message}`);
    }
    this.#popup.hidden = false;
    this.#input.ariaExpanded = "true";
    this.#choose(0);
  }

  /**
   * @param {string} text
   * @param {Found} found
   */
  #draw(text, { matches, total, gaps, narrowed }) {
    const options = matches.map(({ object, health }) => [objectLink(object), healthNote(health)]);
    if (total > matches.length) {
      options.push([html("a", { href: searchUrl(text), class: "all" }, `All ${counted(total, "result")}`)]);
    }
    swap(
      this.#list,
      options.map((option, at) => html("li", { id: `suggestion-${at}`, role: "option" }, option)),
    );
    const caveat = gaps.length > 0 ? " in what kin could read" : narrowed ? " in what you may list" : "";
    swap(this.#footer, html("span", {}, counted(total, "result") + caveat), html("span", {}, "↑ ↓ choose · ↵ open"));
  }

  /** @param {number} index */
  #choose(index) {
    const options = [...this.#list.children];
    this.#chosen = (index + options.length) % Math.max(options.length, 1);
    options.forEach((option, at) => (option.ariaSelected = String(at === this.#chosen)));
    this.#input.setAttribute("aria-activedescendant", options[this.#chosen]?.id ?? "");
  }

  /** @param {KeyboardEvent} event */
  async #pressed(event) {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      this.#choose(this.#chosen + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Escape") {
      this.#input.blur();
    } else if (event.key === "Enter" && !event.isComposing && this.#input.value.trim()) {
      await this.#settled;
      const href = this.#list.children[this.#chosen]?.querySelector("a")?.getAttribute("href");
      go(href ?? searchUrl(this.#input.value.trim()));
    }
  }
}
