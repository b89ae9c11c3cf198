// Follows the change stream. EventSource cannot send a bearer token, so the stream is read with fetch.

import { request } from "./api.js";

/**
 * @import {Ref} from "./types.js"
 * @typedef {{type: string, object?: Ref}} Change
 * @typedef {{changed: (object?: Ref) => void, connected: (isConnected: boolean) => void}} Listener
 */

const RETRY_MS = 2000;
/** The server speaks every 10 seconds, so this much silence is a dead connection. */
const SILENCE_MS = 40_000;

/**
 * A browser opens six connections to a host, so a hidden tab gives its own up.
 * @param {Listener} listener
 */
export function follow(listener) {
  let following = new AbortController();
  const restart = () => {
    following.abort();
    following = new AbortController();
    if (!document.hidden) {
      reconnecting(listener, following.signal);
    }
  };
  document.addEventListener("visibilitychange", restart);
  restart();
}

/**
 * @param {Listener} listener
 * @param {AbortSignal} stop
 */
async function reconnecting(listener, stop) {
  while (!stop.aborted) {
    // However the stream ends, the remedy is the same.
    await read(listener, stop).catch(() => undefined);
    if (!stop.aborted) {
      listener.connected(false);
      // If the token has expired, this brings up the sign-in.
      listener.changed();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * @param {Listener} listener
 * @param {AbortSignal} stop
 */
async function read(listener, stop) {
  const silence = new AbortController();
  const response = await request("watch", { modified: "true" }, AbortSignal.any([stop, silence.signal]));
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  listener.connected(true);
  listener.changed();
  let unfinished = "";
  for (;;) {
    const timer = setTimeout(() => silence.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(timer));
    if (done) {
      return;
    }
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter((text) => text.startsWith("data:"))) {
      listener.changed(/** @type {Change} */ (JSON.parse(line.slice("data:".length))).object);
    }
  }
}
