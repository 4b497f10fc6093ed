// Chess on a wall, and on the arbiter's desk.

import { fill, h } from "../dom.js";
import { verdict } from "./live.js";
import { mendButtons } from "./mend.js";
import { moveList } from "./moves.js";
import { START, known, numbered, occasionOf, playersOf } from "./notation.js";
import { positionOf, seatedBoard, standingOf } from "./seats.js";

const sheetOf = (game) => ({
  start_fen: game?.start_fen ?? START,
  plies: (game?.san ?? []).map((san) => ({ san })),
});
const lastMove = (game) =>
  game?.last_move && numbered(game.start_fen, game.san.length, game.last_move);

export const names = ({ game, white, black }) =>
  playersOf({ White: white ?? game?.tags.White, Black: black ?? game?.tags.Black });

/** A hall's round tags may hold the board too, as in 3.12. */
export const title = ({ game }) =>
  occasionOf({ ...game?.tags, Round: known(game?.tags.Round).split(".")[0] });

export function tile() {
  const [board, number, last] = [seatedBoard({ hasLabels: false }), h("b"), h("span")];
  const update = ({ game, board: place, table }) => {
    board.show(positionOf(game), standingOf(game));
    fill(number, place ? `Board ${place}` : table);
    fill(last, lastMove(game));
  };
  return { element: [h("div.row.apart.muted", number, last), board.element], update };
}

export function feature({ isFlipped }) {
  const [board, moves] = [seatedBoard(), moveList(() => {})];
  const [heading, last, end] = [h("p.muted"), h("p.latest"), h("p.ending")];
  moves.element.inert = true;
  const update = (entry) => {
    const { game } = entry;
    board.show({ ...positionOf(game), flipped: isFlipped }, standingOf(game));
    moves.show(sheetOf(game), game?.san.length ?? 0);
    fill(heading, known(game?.tags.Event) && title(entry));
    fill(last, lastMove(game));
    fill(end, game?.result && verdict(game));
  };
  return {
    element: h("div.feature", board.element, h("aside", heading, last, end, moves.element)),
    update,
  };
}

export function desk(send, setResult) {
  let table = null;
  let chosen = null;
  const ply = () => Math.min(chosen ?? Infinity, table.game?.moves.length ?? 0);
  const board = seatedBoard();
  const moves = moveList((picked) => {
    chosen = picked;
    update(table);
  });
  const mends = mendButtons({ send, setResult, game: () => table.game, ply });

  function update(latest) {
    table = latest;
    const [White, Black] = names(table);
    board.show(positionOf(table.game), {
      ...standingOf(table.game),
      tags: { White, Black },
      result: table.result,
    });
    moves.show(sheetOf(table.game), ply());
    mends.update();
  }

  return {
    element: h("div.bench", board.element, h("div.stack", mends.element, moves.element)),
    update,
  };
}
