// Cards as they lie, or a round of blackjack with its advice.

import { h, sentence } from "../dom.js";

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
const RANKS = { A: "ace", J: "jack", Q: "queen", K: "king" };
const OUTCOMES = { win: "Wins", lose: "Loses", push: "Push", blackjack: "Wins with blackjack" };

const named = (name) =>
  `${RANKS[name.slice(0, -1)] ?? name.slice(0, -1)} of ${SUITS[name.at(-1)][1]}`;

const face = (name, isSure) =>
  h(
    `span.face${/[DH]$/.test(name) ? ".red" : ""}${isSure ? "" : ".doubt"}`,
    { role: "img", "aria-label": named(name) + (isSure ? "" : ", unsure") },
    name.slice(0, -1),
    h("br"),
    SUITS[name.at(-1)][0],
  );

const totalOf = ({ blackjack, bust, soft, total }) =>
  blackjack ? "blackjack" : `${soft ? "soft " : ""}${total}${bust ? ", bust" : ""}`;

export function showCards({ cards, dealer, hands, advice }) {
  if (!cards.length) return null;
  const isSure = (name) => cards.every((each) => each.card !== name || each.sure);
  const faces = (names) => h("div.faces", names.map((name) => face(name, isSure(name))));
  if (!dealer) return faces(cards.map((each) => each.card));
  const seat = (title, hand, ...more) =>
    h(
      "section.holding",
      h("h2", title, hand.total > 0 && `: ${totalOf(hand)}`),
      faces(hand.cards),
      !hand.sure && h("p", "Not sure of the marked card."),
      more,
    );
  const players = hands.map((hand, at) =>
    seat(
      `Hand ${at + 1}${hand.split ? " (split)" : ""}`,
      hand,
      hand.outcome && h("p.outcome", OUTCOMES[hand.outcome]),
      advice[at] && showAdvice(advice[at]),
    ),
  );
  return [seat("Dealer", dealer), h("div.holdings", players)];
}

const showAdvice = ({ ev }) =>
  h(
    "ol.advice",
    { "aria-label": "Each choice and its expected value in bets, best first" },
    Object.entries(ev).map(([choice, worth]) =>
      h("li", h("span", sentence(choice)), `${worth < 0 ? "−" : "+"}${Math.abs(worth).toFixed(2)}`),
    ),
  );

export function cardsInWords({ dealt, taken, hands, advice }) {
  const verdicts = (hands ?? []).map(
    (hand, at) => `${totalOf(hand)}: ${advice[at]?.action ?? OUTCOMES[hand.outcome] ?? "waits"}`,
  );
  const gone = taken.length ? [`${taken.length} taken away`] : [];
  return [...dealt.map(named), ...gone, ...verdicts].join(", ");
}
