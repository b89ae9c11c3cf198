// Keeps the bearer token. It is never a cookie, so no other site, and no other port of this host, can send or read it.

const KEY = "kin-token";
const SIBLING_PATIENCE_MS = 150;
const tabs = new BroadcastChannel("kin");

tabs.onmessage = ({ data }) => {
  if (data.wanted && token()) {
    tabs.postMessage({ token: token() });
  } else if (data.signedOut) {
    sessionStorage.removeItem(KEY);
    location.reload();
  }
};

export function token() {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

/**
 * A Kubernetes token lasts as long as the tab.
 * @param {string} text
 */
export function remember(text) {
  sessionStorage.setItem(KEY, text);
}

export function forget() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}

export function signOut() {
  forget();
  tabs.postMessage({ signedOut: true });
  location.reload();
}

/** Takes the token from the printed address, or else from another tab, so that a link can open in a new one. */
export async function findToken() {
  const url = new URL(location.href);
  const printed = url.searchParams.get("token");
  if (printed) {
    // This one dies with the server, so it may outlast the tab.
    forget();
    localStorage.setItem(KEY, printed);
    url.searchParams.delete("token");
    history.replaceState(null, "", url);
  } else if (!token()) {
    await borrowToken();
  }
}

/** @returns {Promise<void>} */
function borrowToken() {
  return new Promise((resolve) => {
    const receive = (/** @type {MessageEvent} */ { data }) => {
      if (data.token) {
        remember(data.token);
        resolve();
      }
    };
    tabs.addEventListener("message", receive, { signal: AbortSignal.timeout(SIBLING_PATIENCE_MS) });
    tabs.postMessage({ wanted: true });
    setTimeout(resolve, SIBLING_PATIENCE_MS);
  });
}
