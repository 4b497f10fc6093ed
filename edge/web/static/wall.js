// The boards alone, as the public sees them: one that fills the screen, or a whole hall.

import { listIn, subscribe } from "./api.js";
import { fill, h } from "./dom.js";

const PAGE_MS = 15_000;
const [GAP, SMALLEST] = [12, 175]; // pixels between tiles, and from one to the next
const TILE_SHAPE = 0.77; // its width over its height

export function wallView({ game, games, signal }) {
  const options = new URLSearchParams(location.search);
  const wanted = options.get("board");
  const search = h("input", {
    type: "search",
    placeholder: "Find a player or board",
    oninput: show,
  });
  const heading = h("h2");
  const top = h("div.row.apart", heading, search);
  const grid = h("div.tiles");
  const single = game.feature({ isFlipped: options.has("flip") });
  const nothing = h("p.nothing", "Waiting for a game");
  const felt = h("div.cloth");
  const element = h("div.wall", top, grid, single.element, felt, nothing);
  let tabletop = null;
  const tiles = [];
  let boards = [];

  // Only the boards in sight are drawn, which is what makes 500 of them cheap.
  const onScreen = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        target.isInSight = isIntersecting;
        if (isIntersecting) target.draw();
      }
    },
    { rootMargin: "300px" },
  );

  function addTile() {
    const link = h("a.tile");
    let tile = null;
    let drawn = null;
    link.draw = () => {
      if (drawn === link.board) return;
      if (!tile) fill(link, (tile = game.tile()).element);
      tile.update((drawn = link.board));
      link.href = `/board?board=${encodeURIComponent(drawn.board ?? drawn.table)}`;
    };
    onScreen.observe(link);
    tiles.push(grid.appendChild(link));
  }

  function showTabletop(table) {
    if (tabletop?.playing !== table.playing) {
      const view = games[table.playing].live({ say() {}, isPublic: true });
      tabletop = { playing: table.playing, view };
      fill(felt, tabletop.view.stage);
    }
    tabletop.view.update(table);
  }

  function show() {
    const chosen = wanted
      ? boards.filter((each) => [String(each.board), each.table].includes(wanted))
      : boards;
    const many = chosen.length > 1 ? chosen : [];
    nothing.hidden = chosen.length > 0;
    const playing = chosen[0]?.playing; // any game but chess
    felt.hidden = !playing;
    single.element.hidden = chosen.length !== 1 || Boolean(playing);
    top.hidden = grid.hidden = !many.length;
    search.hidden = many.length <= 8 || options.has("cycle");
    if (playing) showTabletop(chosen[0]);
    else if (chosen.length === 1) single.update(chosen[0]);
    if (many.length) heading.textContent = game.title(many[0]) || `${many.length} boards`;
    if (many.length) fitToScreen(grid, many.length);
    while (tiles.length < many.length) addTile();
    while (tiles.length > many.length) tiles.pop().remove();
    tiles.forEach((tile, index) => {
      tile.board = many[index];
      tile.hidden = !matches(search.value, tile.board.board, game.names(tile.board));
      if (tile.isInSight) tile.draw();
    });
  }

  search.ariaLabel = search.placeholder;
  document.documentElement.classList.toggle("overlay", options.has("overlay"));
  addEventListener("resize", show, { signal });
  if (options.has("cycle")) setInterval(() => turnPage(tiles), PAGE_MS);
  show();
  subscribe("/api/boards", signal, (state) => {
    boards = listIn(state);
    show();
  });
  return { element };
}

/** The largest tiles with which all are on the screen; if those would be too small, it scrolls. */
function fitToScreen(grid, count) {
  const [width, height] = [grid.clientWidth + GAP, innerHeight - grid.offsetTop - GAP];
  const pitchWith = (columns) =>
    Math.min(width / columns, (height / Math.ceil(count / columns)) * TILE_SHAPE);
  const most = Math.max(Math.floor(width / SMALLEST), 1);
  const choices = Array.from({ length: most }, (_, index) => index + 1);
  const best = choices.reduce((one, other) => (pitchWith(other) > pitchWith(one) ? other : one));
  const [columns, pitch] =
    pitchWith(best) < SMALLEST ? [most, width / most] : [best, pitchWith(best)];
  grid.style.setProperty("--columns", columns);
  grid.style.setProperty("--width", `${Math.floor(pitch) - GAP}px`);
}

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export function matches(query, number, names) {
  const words = query.trim();
  if (/^\d+$/.test(words)) return Number(words) === number;
  return !words || plain(names.join(" ")).includes(plain(words));
}

function turnPage(tiles) {
  const next = tiles.find((tile) => tile.getBoundingClientRect().bottom > innerHeight + 1);
  const top = next ? next.getBoundingClientRect().top + scrollY - 8 : 0;
  scrollTo({ top, behavior: "smooth" });
}
