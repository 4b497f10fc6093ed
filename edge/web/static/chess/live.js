// The game in hand: its board, its moves, and the ways to mend it.

import { command } from "../api.js";
import { button, fill, h, refill, sentence, toggle } from "../dom.js";
import { mendButtons } from "./mend.js";
import { moveList, positionAt, stepper, within } from "./moves.js";
import { START, inWords, occasionOf, score } from "./notation.js";
import { seatedBoard, standingOf } from "./seats.js";
import { stills } from "./stills.js";

const NO_GAME = { start_fen: START, plies: [] };

export function live({ signal, say }) {
  const board = seatedBoard();
  const moves = moveList(look);
  const [news, heading, note] = [h("div", { role: "status" }), h("h2"), h("p.muted")];
  const back = button("Back to live", () => look(Infinity), ".chip.on");
  let table = null;
  let viewed = null; // an earlier ply, or null to follow the game
  let seen = ""; // what stands on the board, which is shown until there is a game
  let flipped = false;

  const record = () => table?.game ?? NO_GAME;
  const shownPly = () => within(viewed ?? Infinity, record());
  const mends = mendButtons({ send: command, game: () => table?.game, ply: shownPly, stills });

  function look(ply) {
    viewed = ply < record().plies.length ? Math.max(ply, 0) : null;
    show();
  }

  function show() {
    const game = table?.game;
    const position = game ? positionAt(game, shownPly()) : { fen: seen };
    const arrow = viewed === null && game?.expected?.uci;
    board.show({ ...position, arrow, flipped }, standingOf(game));
    moves.show(record(), shownPly(), { doubtful: table?.doubtful, confirmed: game?.confirmed });
    refill(news, [game?.expected, game?.result, game?.reason], () => newsOf(game));
    fill(heading, occasionOf(game?.tags) || "Moves");
    fill(note, position.note);
    back.hidden = viewed === null;
    mends.update();
  }

  function update(latest, sight) {
    seen = sight.placement ?? "";
    if (latest === table && table.game) return;
    const [before, game] = [table?.game, latest.game];
    if (table) for (const words of announcements(before, game)) say(words);
    table = latest;
    const isSame = before?.game_id === game?.game_id && before?.part === game?.part;
    look(isSame ? (viewed ?? Infinity) : Infinity);
  }

  return {
    news,
    stage: board.element,
    switches: toggle("Flip", "flip", (isOn) => {
      flipped = isOn;
      show();
    }),
    side: [
      h(
        "section.card.sheet",
        h("div.row.apart", heading, back),
        moves.element,
        note,
        stepper((by) => look(shownPly() + by), signal),
      ),
      mends.element,
    ],
    evidence: (prompt) => prompt.ply && stills(prompt.ply),
    update,
  };
}

const instruction = ({ san, uci }) => `Opponent's move: ${inWords(san, uci)}`;

export const verdict = ({ result, reason }) =>
  [score(result) || "Game over", sentence(reason ?? "")].filter(Boolean).join(" · ");

function newsOf(game) {
  if (game?.expected) return h("p.notice.guidance", instruction(game.expected));
  return game?.result && h("p.notice.verdict", verdict(game));
}

function* announcements(before, game) {
  if (!game) return;
  const earlier = before?.game_id === game.game_id && before.part === game.part ? before : null;
  const told = earlier?.moves ?? [];
  if (told.some((uci, at) => uci !== game.moves[at])) {
    yield told.length > game.moves.length ? "taken back" : `correction: ${inWords(game.last_move)}`;
  } else {
    const isNews = (_, at) => game.moves[told.length + at] !== earlier?.expected?.uci;
    yield* game.san
      .slice(told.length)
      .filter(isNews)
      .slice(-2)
      .map((san) => inWords(san));
  }
  if (game.expected && game.expected.uci !== earlier?.expected?.uci)
    yield instruction(game.expected);
  if (game.result && !earlier?.result) {
    yield (
      { "1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "a draw" }[game.result] ?? "game over"
    );
  }
}
