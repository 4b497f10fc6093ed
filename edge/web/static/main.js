// Finds out who is looking and at what, and shows the right page.

import { adoptToken, get, keepToken, subscribe } from "./api.js";
import { arbiterView } from "./arbiter.js";
import { chess } from "./chess/index.js";
import { stopButton } from "./controls.js";
import { card, field, fill, form, h, sentence, svg } from "./dom.js";
import { libraryView } from "./library.js";
import { liveView } from "./live.js";
import { setupView } from "./setup.js";
import { blackjack, cards, dice } from "./tabletop/index.js";
import { towns } from "./towns/index.js";
import { tryView } from "./try.js";
import { wallView } from "./wall.js";

const GAMES = { chess, cards, blackjack, dice, "tiny-towns": towns };
const NAMES = Object.fromEntries(
  Object.entries(GAMES).map(([key, game]) => [key, game.name ?? sentence(key)]),
);

// A view takes a context, and returns its element and perhaps an `update` for the table's state.
const TABS = {
  table: {
    live: ["Live", liveView, "M4 4h16v16H4zM4 12h16M12 4v16"],
    setup: ["Set-up", setupView, "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M12 9a3 3 0 1 0 .01 0"],
    games: ["Games", (context) => libraryView({ ...context, game: chess }), "M5 6h14M5 12h14M5 18h9"],
    try: ["Try", tryView, "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5"],
  },
  hub: {
    boards: ["Boards", wallView, "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z"],
    arbiter: ["Arbiter", arbiterView, "M6 21V4h12l-3 4.5 3 4.5H6"],
  },
};

const hello = () => get("/api/hello");
const main = h("main");
const offline = h("div.offline", { role: "alert", hidden: true }, "No connection. Trying again…");

adoptToken();
const about = await hello();
const context = { about, games: GAMES, names: NAMES, game: GAMES[about.game ?? "chess"] };

addEventListener("hashchange", () => adoptToken() && location.reload());
addEventListener("connection", async ({ detail: isUp }) => {
  offline.hidden = isUp;
  const now = isUp ? about : await hello().catch(() => about);
  if (now.role !== about.role) location.reload();
});

if (about.role === "anyone") showLock();
else if (about.role === "spectator" || location.pathname === "/board") showWall();
else showTabs(TABS[about.kind]);

function showLock() {
  const input = h("input", {
    name: "token",
    type: "password",
    required: true,
    autocomplete: "off",
  });
  const unlock = async ({ token }) => {
    keepToken(decodeURIComponent(token.trim().split("#token=").pop()));
    if ((await hello()).role !== "owner") throw new Error("That is not this table's token.");
    location.reload();
  };
  const how = h("p.muted", "Run ", h("code", "sudo tablesight link"), " on it, and open the link.");
  const entry = form(
    unlock,
    field("Or paste the link or token", input),
    h("button.primary", "Open"),
  );
  fill(document.body, h("main.narrow", card("This table is private", how, entry)));
}

function showWall() {
  const view = wallView({ ...context, game: chess, signal: new AbortController().signal });
  document.body.classList.add("bare");
  fill(document.body, offline, fill(main, view.element));
}

function showTabs(tabs) {
  const links = Object.entries(tabs).map(([name, [label, , icon]]) =>
    h(
      "a",
      { href: `#${name}` },
      svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: icon })),
      label,
    ),
  );
  const stop = stopButton();
  const brand = h("h1", "Tablesight ", h("span.muted", about.name));
  fill(document.body, h("header.top", brand, h("nav", links), stop.element), offline, main);
  document.title = `${about.name} · Tablesight`;

  let view, state, leaving;
  function route() {
    const [asked, ...rest] = location.hash.slice(1).split("/");
    const name = Object.hasOwn(tabs, asked) ? asked : Object.keys(tabs)[0];
    for (const link of links) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    for (const box of document.querySelectorAll("dialog")) box.close();
    leaving?.abort();
    leaving = new AbortController();
    view = tabs[name][1]({ ...context, signal: leaving.signal, item: rest.join("/") });
    fill(main, view.element);
    scrollTo(0, 0);
    if (state) view.update?.(state);
  }

  addEventListener("hashchange", route);
  route();
  if (about.kind !== "table") return;
  subscribe("/api/live", new AbortController().signal, (latest) => {
    if (latest.game !== about.game) return location.reload();
    state = latest;
    stop.update(state);
    view.update?.(state);
  });
}
