// Asks for a token.

import { forget, remember, token } from "../credentials.js";
import { html } from "../dom.js";
import { logo } from "../frame.js";

/** @param {import("../api.js").ApiError} refusal */
export function signIn(refusal) {
  const wasRejected = Boolean(token());
  forget();
  // A header can hold only visible ASCII, and so does every token.
  const pattern = "\\s*[!-~]+\\s*";
  const input = html("input", { id: "token", type: "password", required: true, pattern, autocomplete: "off" });
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    remember(input.value.trim());
    location.reload();
  };
  const advice =
    refusal.code === "kubernetes_token_required"
      ? [
          "Use a bearer token that the cluster accepts, such as your OIDC ID token or the output of ",
          html("code", {}, "kubectl create token"),
          ". You will see only what it may read. It is forgotten when you close kin's tabs.",
        ]
      : ["Open the address that ", html("code", {}, "kin serve"), " printed, or paste the token at its end."];
  const form = html(
    "form",
    { class: "sign-in", onsubmit },
    logo(),
    html("h1", {}, "Sign in"),
    html("p", { class: "note" }, advice),
    html("label", { for: "token" }, "Token"),
    input,
    wasRejected && html("p", { class: "rejected", role: "alert" }, "That token was not accepted, or has expired."),
    html("button", { class: "primary" }, "Sign in"),
  );
  document.title = "Sign in · kin";
  document.body.replaceChildren(form);
  input.focus();
}
