// Talks to the server. The token travels in headers only, never in an address that is sent.

const DEAD_MS = 12_000; // the server says something every five seconds

export const keepToken = (token) => localStorage.setItem("token", token);

/** Takes the token from a link, and out of the address bar. */
export function adoptToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  keepToken(token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

const token = () => (localStorage.getItem("token") ?? "").replace(/[^!-~]/g, "");

export async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${token()}` };
  const response = await fetch(path, { headers, ...options }).catch(() => {
    throw new Error("The table cannot be reached.");
  });
  if (!response.ok) {
    throw Object.assign(new Error(await response.text()), { status: response.status });
  }
  return response;
}

export const get = async (path) => (await request(path)).json();

export const post = async (path, body = {}) =>
  (await request(path, { method: "POST", body: JSON.stringify(body) })).json();

export const command = (name, body) => post(`/api/commands/${name}`, body);

export async function loadPicture(image, path, options) {
  const blob = await (await request(path, options)).blob();
  image.src = URL.createObjectURL(blob);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
}

/** Calls back with the whole state at each change, and keeps reconnecting until `signal`. */
export function subscribe(path, signal, onState) {
  if (signal.aborted) return;
  const hex = [...token()].map((each) => each.charCodeAt(0).toString(16)).join("");
  const url = location.origin.replace("http", "ws") + path;
  const socket = new WebSocket(url, ["tablesight", `token.${hex}`]);
  let state = null;
  let watchdog = setTimeout(retry, DEAD_MS);

  function hangUp() {
    clearTimeout(watchdog);
    signal.removeEventListener("abort", hangUp);
    socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function retry() {
    hangUp();
    dispatchEvent(new CustomEvent("connection", { detail: false }));
    setTimeout(() => subscribe(path, signal, onState), 1000 + 2000 * Math.random());
  }

  signal.addEventListener("abort", hangUp);
  socket.onclose = retry;
  socket.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(retry, DEAD_MS);
    if (!state) dispatchEvent(new CustomEvent("connection", { detail: true }));
    else if (data === "{}") return;
    const merged = Object.entries({ ...state, ...JSON.parse(data) });
    state = Object.fromEntries(merged.filter(([, value]) => value !== null));
    onState(state);
  };
}

/** The values of a state that are kept under 0, 1, 2 and so on. */
export const listIn = (state) =>
  Object.keys(state)
    .filter((key) => /^\d+$/.test(key))
    .map((key) => state[key]);
