// All that the page knows of Tiny Towns.

import { command, post } from "../api.js";
import { drawnPicture } from "../camera.js";
import { button, choose, h, refill, reporting, svg } from "../dom.js";
import { askFacts, askPiece, cardsInPlay } from "./forms.js";
import { ownerOf, squareAt } from "./pieces.js";
import { showTown } from "./sheet.js";

/** The towns and the cards of a table, or of an upload. With no `send`, they are only shown. */
function townsView(send) {
  const [list, cards] = [h("div.towns"), h("div")];
  const waiting = h("p.card.muted", "Lay a board in view of the camera.");
  const homes = new Map();
  let table, places;
  const isAway = (town) => Boolean(places) && !(town.id in places);
  const open = send && {
    square: (town, square, name) => askPiece(town, square, name, table, send),
    facts: (town) => askFacts(town, table, send, isAway(town)),
  };

  function update(latest, latestPlaces) {
    [table, places] = [{ towns: [], ...latest }, latestPlaces];
    const { towns, town_cards } = table;
    for (const town of towns) {
      if (!homes.has(town.id)) homes.set(town.id, h("div"));
      refill(homes.get(town.id), [town, isAway(town), towns.length], () =>
        showTown(town, { ...table, isAway: isAway(town) }, open),
      );
    }
    const ids = towns.map((town) => town.id);
    refill(list, ids, () => (ids.length ? ids.map((id) => homes.get(id)) : waiting));
    if (send && town_cards) refill(cards, town_cards, () => cardsInPlay(table, send));
  }

  return { list, cards, update };
}

const hint = () => h("p.muted", "Tap a square to mend it. A dashed one is in doubt.");

const standings = (towns) =>
  [...towns]
    .sort((one, other) => one.place - other.place)
    .map((town) => h("span", ownerOf(town), h("strong", String(town.score ?? "?"))));

function live({ say, isPublic }) {
  const view = townsView(isPublic ? null : command);
  const [scores, news] = [new Map(), h("div.row.card.scores")];
  const newGame = () =>
    choose("Start a new game?", "The names and the cards stay.", {
      "New game": () => command("new_game"),
    });

  function update(table, sight) {
    view.update(table, sight?.places);
    const towns = table.towns ?? [];
    refill(news, towns.length > 1 && towns, (all) => all && standings(all));
    for (const town of towns) {
      const isNews = scores.has(town.id) && scores.get(town.id) !== town.score;
      if (isNews && town.score !== null) say(`${ownerOf(town)}: ${town.score}`);
      scores.set(town.id, town.score);
    }
  }

  const side = h("div.stack", hint(), view.cards, button("New game", newGame));
  return { stage: view.list, news, side, evidence: () => null, update };
}

/** Each town's outline and number, and a dot at the corner of a1. */
const outlines = (places) => (width, height) =>
  Object.entries(places).map(([id, corners]) => {
    const points = corners.map(([x, y]) => [x * width, y * height]);
    const [[x, y], size] = [points[3], Math.max(width, height) / 36];
    return svg(
      "g.thing.bounds",
      svg("polygon", { points: points.join(" ") }),
      svg("circle", { cx: x, cy: y, r: size / 5 }),
      svg("text", { x, y: Math.min(y + size, height), "font-size": size }, `Town ${id}, a1`),
    );
  });

/** The same commands as at the table, but they change only this page's copy. */
function trial({ picture: source, towns: read }) {
  const picture = drawnPicture("The upload, with its towns");
  picture.image.src = source;
  picture.draw(outlines(Object.fromEntries(read.map((town, at) => [at + 1, town.corners]))));
  let asked = { cards: {}, towns: read.map(() => ({ mended: {}, facts: {} })) };
  let legend = {};

  async function send(name, { town, square, piece, cards, forget, ...facts } = {}) {
    const next = structuredClone(asked);
    const own = next.towns[town - 1];
    if (name === "town_cards") next.cards[legend[cards[0]][1]] = cards[0];
    if (name === "town_facts") own.facts = facts;
    if (name === "mend_square" && piece) own.mended[square] = piece;
    else if (name === "mend_square") delete own.mended[square];
    const towns = next.towns.map(({ mended, facts }, at) => ({
      grid: read[at].grid.map((row, y) => row.map((each, x) => mended[squareAt(y, x)] ?? each)),
      facts,
    }));
    const table = await post("/api/towns/score", { cards: Object.values(next.cards), towns });
    [asked, legend] = [next, table.legend];
    table.towns.forEach((each, at) => {
      each.mended = asked.towns[at].mended;
      each.uncertain = read[at].uncertain.filter((doubt) => !(doubt in each.mended));
    });
    view.update(table);
  }

  const view = townsView(send);
  reporting(() => send())();
  return h("div.stack", picture.element, hint(), view.list, view.cards);
}

export const towns = {
  name: "Tiny Towns",
  aiming: "Show each board whole, from above or at a slant, close enough to tell a cube from a cottage.",
  cornerNames: [],
  live,
  overlay: (sight) => outlines(sight.places ?? {}),
  setup: () => ({ update() {} }),
  trial,
};
