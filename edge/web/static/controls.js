// Buttons for whatever a table asks or offers.

import { command } from "./api.js";
import { button, choose, h, sentence, toast } from "./dom.js";

const sending = (name, said, body) => async () => {
  await command(name, body);
  toast(said);
};

const confirming = (title, text, label, action) => () => choose(title, text, { [label]: action });

const playAs = (colour) => sending("play", "Starting a game.", { colour });

const OFFERS = {
  play: [
    "Play",
    () =>
      choose("Play a game", "Which pieces will you take?", {
        White: playAs("white"),
        Black: playAs("black"),
        Random: playAs("random"),
      }),
  ],
  offer_draw: ["Offer a draw", sending("offer_draw", "Draw offered.")],
  ask_take_back: ["Ask to take back", sending("ask_take_back", "Take-back asked for.")],
  resign: ["Resign", confirming("Resign the game?", "", "Resign", () => command("resign"))],
  go: ["Let the robot go", sending("go", "The robot may move.")],
  reset_board: [
    "Reset the board",
    confirming(
      "Reset the board?",
      "The robot will move the pieces. Keep your hands clear.",
      "Reset",
      () => command("reset_board"),
    ),
  ],
};

export const offerButtons = (offers) =>
  Object.entries(OFFERS)
    .filter(([name]) => offers.includes(name))
    .map(([name, [label, action]]) => button(label, action, name === "play" ? ".primary" : ""));

/** It stays within reach on every tab, and moves into a dialog while one covers the page. */
export function stopButton() {
  const stop = button("Stop robot", sending("stop", "The robot is told to stop."), ".stop");
  const element = h("div", stop);
  stop.hidden = true;
  new MutationObserver(() => {
    const home = [...document.querySelectorAll("dialog")].pop() ?? element;
    if (stop.parentNode !== home) home.append(stop);
  }).observe(document.body, { childList: true });
  return { element, update: ({ offers }) => (stop.hidden = !offers.includes("stop")) };
}

export const promptCard = (prompt, send, extra) =>
  h(
    "section.notice.asking.stack",
    { "aria-label": "Question" },
    h("strong", prompt.message),
    extra,
    h(
      "div.row.even",
      prompt.choices.map((choice) =>
        button(sentence(choice.replaceAll("_", " ")), () =>
          send("answer", { id: prompt.id, choice }),
        ),
      ),
    ),
  );
