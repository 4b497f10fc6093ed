// The diagram. Pieces slide to their new squares.

import { fill, h, svg } from "../dom.js";
import {
  FILES,
  SQUARES,
  cellOf,
  codeOf,
  isWhitesTurn,
  nameOf,
  piecesOf,
  squaresOf,
} from "./notation.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };
const DARK_SQUARES = SQUARES.map(cellOf)
  .filter(([x, y]) => (x + y) % 2)
  .map((cell) => `M${cell}h1v1h-1z`)
  .join("");

export const pieceImage = (piece) =>
  h("img.piece", { src: `/pieces/${codeOf(piece)}.svg`, alt: "", draggable: "false" });

/** With `onPick`, its squares are buttons. */
export function diagram({ onPick, hasLabels = true } = {}) {
  const [marks, labels, men] = [h("div"), h("div.labels", { "aria-hidden": "true" }), h("div")];
  const arrows = svg("svg", { viewBox: "0 0 8 8" });
  const buttons = onPick ? squareButtons(onPick) : [];
  const element = h(
    "div.board",
    { role: onPick ? "group" : "img", "aria-label": "Chess board" },
    svg("svg", { viewBox: "0 0 8 8" }, svg("path.dark-squares", { d: DARK_SQUARES })),
    marks,
    labels,
    men,
    arrows,
    onPick && h("div.squares", buttons),
  );
  let standing = new Map(); // from a square to its piece and image
  let isFlipped = false;

  const cell = (square) => cellOf(square).map((each) => (isFlipped ? 7 - each : each));

  function at(square, child) {
    child.style.translate = cell(square)
      .map((each) => `${100 * each}%`)
      .join(" ");
    return child;
  }

  function place(pieces) {
    const spare = [...standing]
      .filter(([square, man]) => pieces.get(square) !== man.piece)
      .map(([, man]) => man);
    element.classList.toggle("sliding", spare.length <= 2); // not in a jump to another position
    const manFor = (square, piece) => {
      if (standing.get(square)?.piece === piece) return standing.get(square);
      const index = spare.findIndex((man) => man.piece === piece);
      return index < 0
        ? { piece, image: men.appendChild(pieceImage(piece)) }
        : spare.splice(index, 1)[0];
    };
    standing = new Map([...pieces].map(([square, piece]) => [square, manFor(square, piece)]));
    for (const man of spare) man.image.remove();
    for (const [square, man] of standing) at(square, man.image);
  }

  /** `marked` is a table from a class to its squares. */
  function show({ fen, uci, san, arrow, marked = {}, flipped = false }) {
    isFlipped = flipped;
    const pieces = piecesOf(fen);
    const king = isWhitesTurn(fen) ? "K" : "k";
    const check = /[+#]$/.test(san ?? "")
      ? SQUARES.filter((square) => pieces.get(square) === king)
      : [];
    element.dataset.placement = fen.split(" ")[0];
    place(pieces);
    fill(
      marks,
      Object.entries({ last: squaresOf(uci), check, ...marked }).map(([kind, squares]) =>
        squares.map((square) => at(square, h(`i.mark.${kind}`))),
      ),
    );
    fill(arrows, arrow && arrowBetween(...squaresOf(arrow).map(cell)));
    if (hasLabels) {
      fill(
        labels,
        FILES.map((file) => at(file + (isFlipped ? 8 : 1), h("span.file", file))),
        FILES.map((_, row) =>
          at((isFlipped ? "h" : "a") + (row + 1), h("span.rank", String(row + 1))),
        ),
      );
    }
    buttons.forEach((each, index) => {
      const square = SQUARES[index];
      each.ariaLabel = pieces.has(square) ? `${square}, ${nameOf(pieces.get(square))}` : square;
    });
  }

  return { element, show };
}

/** One stop for the Tab key; the arrow keys move between the squares. */
function squareButtons(onPick) {
  const buttons = SQUARES.map((square, index) =>
    h("button", {
      type: "button",
      tabindex: square === "e4" ? 0 : -1,
      onclick: () => onPick(square),
      onfocus: () => buttons.forEach((each, other) => (each.tabIndex = other === index ? 0 : -1)),
      onkeydown: (event) => {
        if (!KEYS[event.key]) return;
        event.preventDefault();
        buttons[index + KEYS[event.key]]?.focus();
      },
    }),
  );
  return buttons;
}

function arrowBetween([x, y], [toX, toY]) {
  const length = Math.hypot(toX - x, toY - y);
  const turn = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return svg("path.arrow", {
    d: `M.25 -.1H${length - 0.42}V-.28L${length} 0L${length - 0.42} .28V.1H.25z`,
    transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${turn})`,
  });
}
