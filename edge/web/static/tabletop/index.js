// All that the page knows of cards, blackjack and dice.

import { drawnPicture } from "../camera.js";
import { field, fill, h, refill, svg } from "../dom.js";
import { cardsInWords, showCards } from "./cards.js";
import { rollInWords, showHistory, showRoll } from "./dice.js";

const thingsIn = ({ cards, roll }) => cards?.cards ?? roll?.dice ?? [];
const show = ({ cards, roll }) => (cards ? showCards(cards) : roll && showRoll(roll));
const inWords = ({ cards, roll }) => (cards ? cardsInWords(cards) : roll ? rollInWords(roll) : "");

const boxes = (things, isUnsure) => (width, height) =>
  things.map((thing) => {
    const [x, y, right, bottom] = thing.box.map((each, at) => each * (at % 2 ? height : width));
    const size = Math.max(width, height) / 36;
    return svg(
      `g.thing${isUnsure(thing) ? ".doubt" : ""}`,
      svg("rect", { x, y, width: right - x, height: bottom - y }),
      svg(
        "text",
        { x: x + size / 4, y: Math.max(y - size / 4, size), "font-size": size },
        String(thing.card ?? thing.value ?? "?"),
      ),
    );
  });

function live(kind, waiting, { say }) {
  const [stage, side] = [h("div.felt", { "aria-live": "polite" }), h("div.stack")];
  let isFirst = true;

  function update(table) {
    const shown = { [kind]: table[kind] };
    const isNew = refill(stage, shown, () => show(shown) || h("p", waiting));
    if (isNew && !isFirst) say(inWords(shown));
    refill(side, kind === "roll" && table.history, (history) => history && showHistory(history));
    isFirst = false;
  }

  return { stage, side, evidence: () => null, update };
}

function trial({ picture: source, shown, told }) {
  const [amount, tally] = [h("span"), h("p.muted", { role: "status" })];
  const slider = h("input", { type: "range", min: 0, max: 100, value: 80, oninput: update });
  const picture = drawnPicture("The upload, with its reading");
  picture.image.src = source;

  function update() {
    const isUnsure = (thing) => thing.confidence < slider.value / 100;
    const things = thingsIn(shown);
    picture.draw(boxes(things, isUnsure));
    fill(amount, `${slider.value}%`);
    fill(tally, `${things.filter(isUnsure).length} of ${things.length} marked`);
  }

  update();
  const control = h(
    "div.card.stack",
    field(["Mark what is less than ", amount, " sure"], slider),
    tally,
  );
  const lines = told.map((each) => h("li", h("span.muted", `${each.t.toFixed(1)} s `), inWords(each)));
  return h(
    "div.split.plain",
    h("div.stage.stack", picture.element, control),
    h("div.side.stack", h("div.felt", show(shown)), told.length > 1 && h("ol.card", lines)),
  );
}

const game = (kind, waiting, aiming) => ({
  aiming,
  cornerNames: [],
  live: (context) => live(kind, waiting, context),
  overlay: (_sight, table) =>
    boxes(thingsIn({ [kind]: table?.[kind] }), (thing) => !thing.sure),
  setup: () => ({ update() {} }),
  trial,
});

export const cards = game("cards", "Deal a card.", "Look down on the table, close enough to read the corners.");
export const blackjack = game(
  "cards",
  "Deal a round.",
  "Look down on the table. The dealer's cards go in the far part, and each hand a card's width from the next.",
);
export const dice = game("roll", "Roll the dice.", "Look down on the tray, from as close as shows all of it.");
