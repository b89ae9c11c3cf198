// Signs in, and starts the page.

import { ApiError, ask } from "./api.js";
import { findToken } from "./credentials.js";
import { applyTheme, Frame } from "./frame.js";
import { follow } from "./live.js";
import { emptyState } from "./parts.js";
import { Router } from "./router.js";
import { signIn } from "./views/sign-in.js";

/** @param {import("./types.js").Session} session */
function start(session) {
  const frame = new Frame(session);
  const router = new Router(frame);
  if (session.live) {
    follow({ changed: (object) => router.changed(object), connected: (state) => frame.showConnection(state) });
  }
}

/** @param {Error} error */
function fail(error) {
  if (error instanceof ApiError && error.wantsToken) {
    signIn(error);
  } else {
    document.body.replaceChildren(emptyState("kin did not answer", `${error.message}. Reload to try again.`));
  }
}

applyTheme();
await findToken();
await ask("session", {}).then(start, fail);
