// The Games tab: the list, and one game to replay.

import { get, request } from "./api.js";
import { button, download, fill, h, reporting } from "./dom.js";

export function libraryView(context) {
  const element = h("div.stack");
  reporting(() => (context.item ? showGame : showList)(element, context))();
  return { element };
}

async function showGame(element, { game, item, signal }) {
  fill(element, h("a.back", { href: "#games" }, "‹ All games"));
  const record = await get(`/api/games/${encodeURIComponent(decodeURIComponent(item))}`);
  element.append(game.replay(record, { name: decodeURIComponent(item), signal }).element);
}

async function showList(element, { game }) {
  const list = h("ul.listing");
  const more = button("Show older games", load);
  const all = button("Download all", async () =>
    download("games.pgn", await (await request("/api/games.pgn")).blob()),
  );
  let oldest = "";

  async function load() {
    const { games, has_more } = await get(`/api/games?before=${encodeURIComponent(oldest)}`);
    oldest = games.at(-1)?.game_id ?? oldest;
    more.hidden = !has_more;
    list.append(
      ...games.map((each) =>
        h("li", h("a", { href: `#games/${encodeURIComponent(each.game_id)}` }, game.listing(each))),
      ),
    );
  }

  await load();
  element.classList.add("column");
  fill(
    element,
    h("div.row.apart", h("h2", "Games"), oldest && all),
    oldest ? [list, more] : h("p.card.muted", "No games yet. Set up the pieces and make a move."),
  );
}
