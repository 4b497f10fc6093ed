// The last roll, and each kind of die's history.

import { command } from "../api.js";
import { button, card, choose, h, sentence } from "../dom.js";

const valueOf = (die) =>
  die.value === null ? "?" : String(die.value).padStart(die.percentile ? 2 : 1, "0");
const kindOf = (type) => (type === "d100" ? "percentile" : type.replace("-pips", " with pips"));
const noteOn = (die) =>
  die.value === null ? (die.cocked ? "cocked" : "unreadable") : die.sure ? die.type.replace("-pips", "") : "unsure";

export const showRoll = ({ dice, total }) => [
  h(
    "div.faces",
    dice.map((die) => h(`span.face.die${die.sure ? "" : ".doubt"}`, valueOf(die), h("small", noteOn(die)))),
  ),
  h("p.total", `Total ${total}`),
];

export const rollInWords = ({ dice, total }) =>
  dice.map((die) => die.value ?? noteOn(die)).join(", ") + (dice.length > 1 ? `: ${total}` : "");

export const showHistory = (history) => [
  history.map(({ type, rolls, faces, counts, p, verdict }) =>
    card(
      `${kindOf(type)}: ${rolls} rolled`,
      h("ol.bars", faces.map((face, at) => bar(face, counts[at], Math.max(...counts)))),
      h("p.muted", sentence(verdict), p !== null && ` (p = ${p.toFixed(3)})`),
    ),
  ),
  button("Clear the history", () =>
    choose("Clear the history?", "", { Clear: () => command("new_game") }),
  ),
];

function bar(face, count, most) {
  const column = h("i");
  column.style.height = `${(4 * count) / most}rem`;
  return h("li", { title: `${face}: ${count} times` }, column, String(face));
}
