// The list of moves, and the buttons and keys that step through it.

import { h, refill } from "../dom.js";
import { duration, numbered, turnOf } from "./notation.js";

/** `onPick` gets a ply; 0 is the start. */
export function moveList(onPick) {
  const element = h("ol.moves", { "aria-label": "Moves" });
  let current = null;

  function show({ start_fen, plies }, ply, { doubtful = 0, confirmed = Infinity } = {}) {
    const hadFocus = element.contains(document.activeElement);
    const isNew = refill(element, [start_fen, plies, doubtful, confirmed], () =>
      plies.length
        ? rowsOf(start_fen, plies, (each, at) =>
            moveButton(start_fen, each, at, { doubtful, confirmed, onPick }),
          )
        : h("li.muted.none", "No moves yet"),
    );
    if (!isNew && ply === current) return;
    current = ply;
    element.querySelectorAll("button").forEach((each, index) => {
      each.ariaCurrent = index + 1 === ply ? "step" : null;
      each.tabIndex = index + 1 === Math.max(ply, 1) ? 0 : -1;
    });
    const chosen = element.querySelector("[aria-current]");
    if (hadFocus) chosen?.focus({ preventScroll: true });
    requestAnimationFrame(
      () => (element.scrollTop = (chosen?.offsetTop ?? 0) - element.clientHeight / 2),
    );
  }

  return { element, show };
}

function rowsOf(startFen, plies, render) {
  const rows = [];
  plies.forEach((each, index) => {
    const { number, isWhite } = turnOf(startFen, index + 1);
    if (isWhite || !index)
      rows.push(h("li", h("span.muted", String(number)), !isWhite && h("span")));
    rows.at(-1).append(render(each, index + 1));
  });
  return rows;
}

function moveButton(
  startFen,
  { san, seconds, confidence, note },
  ply,
  { doubtful, confirmed, onPick },
) {
  const isDoubtful = confidence != null && confidence < doubtful;
  const remark = [isDoubtful && `${Math.floor(confidence * 100)}% sure`, note]
    .filter(Boolean)
    .join(". ");
  const label = [numbered(startFen, ply, san), remark].filter(Boolean).join(", ");
  return h(
    `button${ply > confirmed ? ".pending" : ""}`,
    { type: "button", "aria-label": label, title: remark || null, onclick: () => onPick(ply) },
    h("b", san),
    remark && h("span.flag", isDoubtful ? "unsure" : "note"),
    h("time", duration(seconds)),
  );
}

/** `step` gets a number of plies to go on by. */
export function stepper(step, signal) {
  const steps = {
    Home: ["First position", -Infinity, "«"],
    ArrowLeft: ["Back", -1, "‹"],
    ArrowRight: ["Forward", 1, "›"],
    End: ["Last position", Infinity, "»"],
  };
  addEventListener(
    "keydown",
    (event) => {
      const isTaken =
        event.altKey || event.metaKey || event.target.closest("input, select, dialog");
      if (!steps[event.key] || isTaken) return;
      event.preventDefault();
      step(steps[event.key][1]);
    },
    { signal },
  );
  return h(
    "div.row.even.stepper",
    Object.values(steps).map(([label, by, sign]) =>
      h("button.quiet", { "aria-label": label, onclick: () => step(by) }, sign),
    ),
  );
}

export const positionAt = ({ start_fen, plies }, ply) => plies[ply - 1] ?? { fen: start_fen };

export const within = (ply, { plies }) => Math.min(Math.max(ply, 0), plies.length);
