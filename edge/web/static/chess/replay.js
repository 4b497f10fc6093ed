// A recorded game to step through, and its line in a list.

import { button, download, fill, h, select } from "../dom.js";
import { moveList, positionAt, stepper, within } from "./moves.js";
import { known, occasionOf, playersOf, score } from "./notation.js";
import { seatedBoard } from "./seats.js";

const dateOf = (tag) => known(tag).replaceAll(".", "-");

export function replay({ tags, parts, pgn }, { name, signal }) {
  const [board, moves, note] = [seatedBoard(), moveList(look), h("p.muted")];
  const part = select(
    { "aria-label": "Part", hidden: parts.length < 2, onchange: () => look(0) },
    parts.map((_, index) => `Part ${index + 1}`),
  );
  let [ply, flipped, doubtful] = [0, false, 0];

  function look(wanted) {
    const record = parts[part.value];
    ply = within(wanted, record);
    board.show({ ...positionAt(record, ply), flipped }, { tags, result: tags.Result });
    moves.show(record, ply, { doubtful });
    fill(note, positionAt(record, ply).note);
  }

  const flip = () => {
    flipped = !flipped;
    look(ply);
  };
  const title = [h("h2", occasionOf(tags) || "Moves"), h("p.muted", dateOf(tags.Date))];
  const element = h(
    "div.split.plain",
    h(
      "div.stage",
      board.element,
      stepper((by) => look(ply + by), signal),
    ),
    h(
      "div.side.stack",
      h("section.card.sheet", h("div.row.apart", h("div", title), part), moves.element, note),
      h(
        "div.row.even",
        button("Flip", flip),
        button("Download PGN", () => download(`${name}.pgn`, pgn), ".primary"),
      ),
    ),
  );
  look(0);

  /** Marks the moves with less confidence than that. */
  const doubtBelow = (confidence) => {
    doubtful = confidence;
    look(ply);
  };
  return { element, doubtBelow };
}

export const listing = ({ white, black, date, plies, result }) => [
  h(
    "span.what",
    h("strong", playersOf({ White: white, Black: black }).join(" – ")),
    h(
      "span.muted",
      [dateOf(date), plies > 2 ? `${Math.ceil(plies / 2)} moves` : "1 move"]
        .filter(Boolean)
        .join(" · "),
    ),
  ),
  h("span.result", score(result)),
];
