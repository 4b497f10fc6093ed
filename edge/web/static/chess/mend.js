// Mending a game. Each mend is an ordinary command, sent to this table or through the hub.

import { get } from "../api.js";
import { button, choose, dialog, field, fill, h, reporting, sentence } from "../dom.js";
import { diagram } from "./board.js";
import { editPosition } from "./editor.js";
import { KINDS, numbered, squaresOf } from "./notation.js";

const RESULTS = { "White wins": "1-0", Draw: "1/2-1/2", "Black wins": "0-1", "No result": "*" };

/** `game` and `ply` give the game as it is now, and the move that is being looked at. */
export function mendButtons({ send, game, ply, stills, setResult }) {
  // A mend that is made while the next game begins must not land on that one.
  const sender =
    ({ game_id }) =>
    (name, body) =>
      send(name, { game_id, ...body });
  const label = (at) => numbered(game().start_fen, at, game().san[at - 1]);
  const pick = (title, at, extra) => pickMove(title, game(), at, sender(game()), extra);

  const replace = button("", () => pick(`Replace ${label(ply())}`, ply(), stills?.(ply())));
  const undo = button("Undo", () => {
    const [first, asked] = [ply(), game()];
    const later = asked.moves.length - first;
    choose(`Undo ${label(first)}?`, later ? `The ${later} after it will go too.` : "", {
      Undo: () => sender(asked)("take_back", { plies: game().moves.length - first + 1 }),
    });
  });
  const add = button("Add a move", () => pick("Add a move", game().moves.length + 1));
  const edit = button("Edit position", () => {
    // With no game under way, the position starts a new one.
    const isOn = game() && !game().result && (game().part > 1 || game().moves.length > 0);
    editPosition(game()?.fen, isOn ? sender(game()) : send);
  });
  const result = button("Set result", () => {
    const ofGame = game() && sender(game());
    const enter = setResult ?? ((value) => ofGame("result", { result: value }));
    const choices = Object.entries(RESULTS).map(([text, value]) => [text, () => enter(value)]);
    choose("Set the result", "", Object.fromEntries(choices));
  });
  const again = button("New game", () =>
    choose("Start a new game", "The game in hand is kept as it stands.", {
      "From the start": () => send("new_game"),
      "From the board as it is": () => send("new_game", { from_board: true }),
    }),
  );

  function update() {
    replace.disabled = undo.disabled = !(game() && ply());
    add.disabled = !game();
    result.disabled = !(game() || setResult);
    replace.textContent = replace.disabled ? "Replace" : `Replace ${game().san[ply() - 1]}`;
  }

  return {
    element: h(
      "div.mends",
      { role: "group", "aria-label": "Mend" },
      replace,
      undo,
      add,
      edit,
      result,
      again,
    ),
    update,
  };
}

async function pickMove(title, game, ply, send, extra) {
  const before = game.moves.slice(0, ply - 1);
  const query = new URLSearchParams({
    fen: game.start_fen,
    variant: game.variant,
    moves: before.join(" "),
  });
  const { fen, moves } = await get(`/api/chess/moves?${query}`);
  const board = diagram({ onPick: tap });
  const list = h(
    "select",
    { onchange: () => show(list.value.slice(0, 2), list.value) },
    h("option", { value: "" }, "Choose…"),
    moves.map(({ uci, san }) => h("option", { value: uci }, san)),
  );
  const promotions = h("div.row.even");
  const trouble = h("div.stack", { role: "alert" });
  const save = button("Save", () => correct({ ply, move: list.value }), ".primary");
  let origin = "";

  const starting = (text) => moves.filter(({ uci }) => text && uci.startsWith(text));

  function tap(square) {
    const fitting = origin ? starting(origin + square) : [];
    if (fitting.length) show(origin, (fitting.find(({ uci }) => uci[4] === "q") ?? fitting[0]).uci);
    else show(starting(square).length ? square : "", "");
  }

  function show(from, uci) {
    [origin, list.value, save.disabled] = [from, uci, !uci];
    const targets = uci ? [] : starting(from).map((move) => squaresOf(move.uci)[1]);
    board.show({
      fen,
      arrow: uci,
      marked: { last: from ? [from] : [], target: [...new Set(targets)] },
    });
    fill(trouble);
    fill(
      promotions,
      uci[4] &&
        [..."qrbn"].map((kind) =>
          h(
            "button.chip",
            {
              "aria-pressed": String(kind === uci[4]),
              onclick: () => show(from, uci.slice(0, 4) + kind),
            },
            sentence(KINDS[kind]),
          ),
        ),
    );
  }

  async function correct(body) {
    try {
      await send("correct", body);
      box.close();
    } catch (error) {
      if (!error.message.includes("no legal move") || ply >= game.moves.length) throw error;
      const cut = reporting(() => correct({ moves: [...before, list.value] }));
      fill(
        trouble,
        h("p.notice.problem", `The later moves do not follow from it: ${error.message}.`),
        button("Save, and drop the later moves", cut),
      );
      trouble.scrollIntoView({ block: "nearest" });
    }
  }

  const box = dialog(
    title,
    h(
      "div.bench",
      board.element,
      h(
        "div.stack",
        promotions,
        h("div.row.ends", field("Tap the piece and its square, or pick", list), save),
        trouble,
        extra,
      ),
    ),
  );
  // A promotion to the wrong piece is then one tap from being right.
  const played = game.moves[ply - 1] ?? "";
  show(...(played[4] ? [played.slice(0, 2), played] : ["", ""]));
}
