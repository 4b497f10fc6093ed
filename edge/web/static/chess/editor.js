// Sets up a position by hand.

import { button, dialog, field, h, select } from "../dom.js";
import { diagram, pieceImage } from "./board.js";
import { START, nameOf, piecesOf, placementOf } from "./notation.js";

// Each right, and where its king and rook must stand.
const CASTLING = {
  K: ["e1", "h1", "KR"],
  Q: ["e1", "a1", "KR"],
  k: ["e8", "h8", "kr"],
  q: ["e8", "a8", "kr"],
};

export function editPosition(fen = START, send) {
  const board = diagram({ onPick: tap });
  const text = h("input.fen", {
    spellcheck: "false",
    autocapitalize: "off",
    value: fen,
    oninput: () => show(),
  });
  const turn = select({ onchange: () => change(piecesOf(text.value)) }, { w: "White", b: "Black" });
  let tool = null; // a piece to put down; with none, taps move pieces
  let lifted = null;

  const palette = [..."KQRBNPkqrbnp"].map((piece) =>
    h(
      "button",
      {
        "aria-label": nameOf(piece),
        value: piece,
        onclick: () => hold(tool === piece ? null : piece),
      },
      pieceImage(piece),
    ),
  );

  function hold(piece) {
    [tool, lifted] = [piece, null];
    for (const each of palette) each.ariaPressed = each.value === tool;
    show();
  }

  function tap(square) {
    const pieces = piecesOf(text.value);
    if (!tool && !lifted) {
      lifted = pieces.has(square) ? square : null;
      return show();
    }
    const piece = tool ?? pieces.get(lifted);
    const isRemoval = tool ? pieces.get(square) === tool : square === lifted;
    pieces.delete(lifted);
    if (isRemoval) pieces.delete(square);
    else pieces.set(square, piece);
    change(pieces);
  }

  function change(pieces) {
    const [, , rights = "KQkq", , , number = 1] = text.value.trim().split(/\s+/);
    const isPossible = ([king, rook, men]) => `${pieces.get(king)}${pieces.get(rook)}` === men;
    const kept = [...rights]
      .filter((right) => CASTLING[right] && isPossible(CASTLING[right]))
      .join("");
    set(`${placementOf(pieces)} ${turn.value} ${kept || "-"} - 0 ${number}`);
  }

  function set(value) {
    [text.value, lifted] = [value, null];
    show();
  }

  function show() {
    turn.value = text.value.trim().split(/\s+/)[1] === "b" ? "b" : "w";
    board.show({
      fen: text.value.trim().replace(/[^\dkqrbnp/ ]/gi, " "),
      marked: { last: lifted ? [lifted] : [] },
    });
  }

  const save = button(
    "Save",
    async () => {
      await send("set_position", { fen: text.value.trim() });
      box.close();
    },
    ".primary",
  );
  const box = dialog(
    "Edit the position",
    h(
      "div.bench",
      board.element,
      h(
        "div.stack",
        h(
          "p.muted",
          "Tap a piece, then a square. Tap it twice to remove it. To add one, pick it here:",
        ),
        h("div.palette", palette),
        h(
          "div.row.ends",
          field("To move", turn),
          button("Start", () => set(START)),
          button("Clear", () => change(new Map())),
        ),
        h("div.row.ends", field("FEN", text), save),
      ),
    ),
  );
  hold(null);
}
