// The hub's Arbiter tab: the round, and every table with those in trouble first.

import { listIn, post, subscribe } from "./api.js";
import { promptCard } from "./controls.js";
import { button, card, choose, dialog, field, fill, form, h, refill, toast } from "./dom.js";
import { matches } from "./wall.js";

async function order(path, body) {
  const { said } = await post(path, body);
  if (said) toast(said);
}

const nameOf = (table) => table.table ?? String(table.board);
const pathOf = (table) => `/api/tables/${encodeURIComponent(nameOf(table))}`;
const titleOf = (table) => (table.board ? `Board ${table.board}` : table.table);
const isCalling = (table) => table.needs_arbiter.length > 0 || table.prompts.length > 0;
const urgency = (table) => (isCalling(table) ? 0 : table.online ? 2 : 1);

export function arbiterView({ game, signal }) {
  const round = h("section.card.stack");
  const counts = h("p.muted", { role: "status" });
  const list = h("ul.listing");
  const search = h("input", {
    type: "search",
    placeholder: "Find a player or board",
    "aria-label": "Find a player or board",
    oninput: show,
  });
  const answer = h("pre");
  const words = form(
    async ({ line }) => fill(answer, (await post("/api/order", { line })).said),
    field("An order in words, as for tablesight hub", h("input", { name: "line", required: true })),
    h("button", "Send"),
    answer,
  );
  const rows = new Map();
  let tables = [];
  let opened = null;

  function rowOf(table) {
    const name = nameOf(table);
    if (!rows.has(name)) rows.set(name, h("li"));
    const shown = { ...table, game: null, prompts: table.prompts.map((each) => each.message) };
    shown.hasPlayers = Boolean(table.game || table.white);
    refill(rows.get(name), { ...shown, players: game.names(table) }, (each) =>
      h("button", { onclick: () => open(name) }, row(each)),
    );
    rows.get(name).hidden = !matches(search.value, table.board, [name, ...game.names(table)]);
    return rows.get(name);
  }

  function open(name) {
    const body = tableSheet(game, () => tables.find((each) => nameOf(each) === name));
    opened = body;
    dialog(titleOf(body.table()), body.element).addEventListener("close", () => (opened = null));
    body.update();
  }

  function show() {
    const calling = tables.filter(isCalling).length;
    const offline = tables.filter((each) => !each.online).length;
    counts.textContent = `${tables.length - offline} online · ${offline} offline · ${calling} for the arbiter`;
    const wanted = [...tables].sort((one, other) => urgency(one) - urgency(other)).map(rowOf);
    const isSame =
      wanted.length === list.children.length &&
      wanted.every((each, at) => each === list.children[at]);
    if (!isSame) fill(list, wanted);
    opened?.update();
  }

  subscribe("/api/desk", signal, (state) => {
    tables = listIn(state);
    refill(round, state.round, showRound);
    show();
  });
  return {
    element: h(
      "div.stack.column",
      round,
      h("div.row.apart", counts, search),
      list,
      card("More", words),
    ),
  };
}

function showRound({ name, is_open, is_directed, problems }) {
  const openNext = () => {
    const box = dialog(
      "Open a round",
      form(
        async (values) => {
          await order("/api/round/open", values);
          box.close();
        },
        field("Its name; leave this empty for the next round", h("input", { name: "name" })),
        h("button.primary", "Open"),
      ),
    );
  };
  const close = () =>
    choose("Close the round?", "", { "Close the round": () => order("/api/round/close") });
  const start = () =>
    choose("Start the round?", "Every game that has moves now is left out as a warm-up.", {
      "Start the round": () => order("/api/round/open"),
    });
  const state = is_open ? "open" : "closed";
  return [
    h(
      "div.row.apart",
      h(
        "h2",
        name ? `Round ${name.replace(/^round\s*/i, "")} is ${state}` : `The round is ${state}`,
      ),
      h(
        "div.row",
        is_open && button("Close round", close),
        is_open && !is_directed && button("Start round", start, ".primary"),
        !is_open && button("Open next round", openNext, ".primary"),
      ),
    ),
    problems.map((text) => h("p.notice.problem", text)),
  ];
}

function row(table) {
  const absence = table.table ? "Offline" : "No table has this board";
  const troubles = [
    ...new Set([...table.needs_arbiter, ...table.prompts]),
    !table.online && absence,
  ];
  const mood = ["bad", "warn", "good"][urgency(table)];
  return [
    h(`span.number.${mood}`, h("i.dot"), String(table.board ?? "–")),
    h(
      "span.what",
      h("strong", table.hasPlayers ? table.players.join(" – ") : "No game"),
      h("span.muted", [table.table, ...troubles].filter(Boolean).join(" · ")),
    ),
    h("span.result", table.result ?? ""),
  ];
}

function tableSheet(game, table) {
  const send = (name, body) => order(`${pathOf(table())}/commands/${name}`, body);
  const setResult = (result) => order(`${pathOf(table())}/result`, { result });
  const notices = h("div.stack");
  const desk = game.desk(send, setResult);
  const take = button("Count this game in the round", () =>
    order("/api/order", { line: `take ${table().table}` }),
  );
  const update = () => {
    if (!table()) return;
    take.hidden = !table().game || table().in_round;
    refill(notices, [table().needs_arbiter, table().prompts], ([reasons, prompts]) => [
      reasons
        .filter((text) => !prompts.some((each) => each.message === text))
        .map((text) => h("p.notice.problem", text)),
      prompts.map((prompt) => promptCard(prompt, send)),
    ]);
    desk.update(table());
  };
  return { element: [notices, take, desk.element], table, update };
}
