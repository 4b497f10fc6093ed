// A diagram between the two players' names.

import { h, refill } from "../dom.js";
import { diagram } from "./board.js";
import { START, isWhitesTurn, playersOf, score } from "./notation.js";

export function seatedBoard(options) {
  const [far, near, board] = [h("div.seat"), h("div.seat"), diagram(options)];

  /** `position` is as a diagram takes it. */
  function show(position, { tags, result, isLive } = {}) {
    const points = score(result).split("–");
    const seats = playersOf(tags).map((name, side) => ({
      name,
      side: side ? "black" : "white",
      points: points[side],
      isToMove: isLive && isWhitesTurn(position.fen) === !side,
    }));
    if (position.flipped) seats.reverse();
    refill(near, seats[0], seat);
    refill(far, seats[1], seat);
    board.show(position);
  }

  return { element: h("div.seated", far, board.element, near), show };
}

const seat = ({ name, side, points, isToMove }) => [
  h(`i.disc.${side}`),
  h("bdi.name", name),
  isToMove && h("span.turn", "to move"),
  points && h("span.points", points),
];

/** The present position of a game as a table's summary has it. */
export const positionOf = (game) =>
  game ? { fen: game.fen, uci: game.moves.at(-1), san: game.last_move } : { fen: START };

export const standingOf = (game) => ({
  tags: game?.tags,
  result: game?.result,
  isLive: game && !game.result,
});
