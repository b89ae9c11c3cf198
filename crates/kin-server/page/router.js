// Shows the view for the URL, and keeps it fresh.

import { ApiError } from "./api.js";
import { html, legible } from "./dom.js";
import { emptyState } from "./parts.js";
import { go, objectAt } from "./urls.js";
import { objectView } from "./views/object.js";
import { overview } from "./views/overview.js";
import { results } from "./views/results.js";
import { signIn } from "./views/sign-in.js";

/**
 * @import {Frame} from "./frame.js"
 * @import {Ref, View} from "./types.js"
 */

const LEAST_REST_MS = 400;
/** A view rests this many times as long as it took, so that a busy cluster cannot keep the server busy too. */
const REST_FACTOR = 4;
/** A distant change seldom shows, and a large cluster has one every moment. */
const LEISURE_MS = 10_000;
/** So long the old view stays, so that a quick answer causes no flicker. */
const HANDOVER_MS = 200;

/** @returns {View} */
function viewOfLocation() {
  const query = new URLSearchParams(location.search);
  const object = objectAt(location.pathname);
  if (object) {
    return objectView(object, query);
  } else if (location.pathname === "/search") {
    return results(query.get("q") ?? "");
  } else if (location.pathname === "/") {
    return overview();
  }
  const element = emptyState("No such page", html("a", { href: "/" }, "Go to the overview"));
  return { title: "No such page", element, refresh: async () => undefined };
}

/** @param {MouseEvent} event */
function followLink(event) {
  const href = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  const isModified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (href && href.startsWith("/") && !href.startsWith("/api/") && !isModified && !event.defaultPrevented) {
    event.preventDefault();
    go(href);
  }
}

export class Router {
  #frame;
  #address = "";
  /** @type {View | undefined} */
  #view;
  #visit = new AbortController();
  /** @type {number | undefined} */
  #leisure;
  #isStale = false;
  #isRefreshing = false;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
    addEventListener("popstate", () => this.#open());
    addEventListener("click", followLink);
    this.#open();
  }

  /** @param {Ref} [object] Without one, anything may have changed. */
  changed(object) {
    if (object && this.#view?.concerns?.(object) === false) {
      this.#leisure ??= setTimeout(() => this.changed(), LEISURE_MS);
      return;
    }
    clearTimeout(this.#leisure);
    this.#leisure = undefined;
    this.#isStale = true;
    if (this.#view && !this.#isRefreshing) {
      this.#keepFresh(this.#view, this.#visit.signal);
    }
  }

  #open() {
    if (this.#address === location.pathname + location.search) {
      return;
    }
    this.#address = location.pathname + location.search;
    this.#visit.abort();
    this.#visit = new AbortController();
    const view = (this.#view = viewOfLocation());
    const { signal } = this.#visit;
    document.title = legible(`${view.title} · kin`);
    view.element.ariaBusy = "true";
    setTimeout(() => signal.aborted || this.#mount(view), HANDOVER_MS);
    this.#isStale = true;
    this.#keepFresh(view, signal);
  }

  /** @param {View} view */
  #mount(view) {
    const { main } = this.#frame;
    if (!view.element.isConnected) {
      main.replaceChildren(view.element);
      main.scrollTop = 0;
      if (document.activeElement === document.body) {
        main.focus();
      }
    }
  }

  /**
   * @param {View} view
   * @param {AbortSignal} signal
   */
  async #keepFresh(view, signal) {
    this.#isRefreshing = true;
    while (this.#isStale && !signal.aborted) {
      this.#isStale = false;
      const began = performance.now();
      await this.#refresh(view, signal);
      const rest = Math.max(LEAST_REST_MS, REST_FACTOR * (performance.now() - began));
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    if (!signal.aborted) {
      this.#isRefreshing = false;
    }
  }

  /**
   * @param {View} view
   * @param {AbortSignal} signal
   */
  async #refresh(view, signal) {
    const error = await view.refresh(signal).catch((/** @type {Error} */ cause) => cause);
    if (signal.aborted) {
      return;
    } else if (error instanceof ApiError && error.wantsToken) {
      this.#visit.abort();
      signIn(error);
      return;
    }
    const cause = error instanceof ApiError ? error.message : "the server did not answer";
    this.#frame.showTrouble(error ? `This page may be incomplete or out of date: ${cause}.` : undefined);
    view.element.ariaBusy = "false";
    this.#mount(view);
  }
}
