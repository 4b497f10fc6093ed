// What was read in an upload, with the slider that says how sure is sure enough.

import { drawnPicture } from "../camera.js";
import { field, fill, h } from "../dom.js";
import { diagram } from "./board.js";
import { SQUARES } from "./notation.js";
import { overlay } from "./overlay.js";
import { replay } from "./replay.js";

export function trial(result, options) {
  const [amount, tally] = [h("span"), h("p.muted", { role: "status" })];
  const slider = h("input", { type: "range", min: 0, max: 100, value: 80, oninput: update });
  const picture = drawnPicture("The upload, with its reading");
  if (result.picture) picture.image.src = result.picture;
  const control = h(
    "div.card.stack",
    field(["Mark what is less than ", amount, " sure"], slider),
    tally,
  );
  const shown = (result.games ? ofVideo : ofPhoto)(result, picture, control, options);

  function update() {
    fill(amount, `${slider.value}%`);
    fill(tally, shown.doubtBelow(slider.value / 100));
  }

  update();
  return shown.element;
}

function ofPhoto(result, picture, control) {
  const board = diagram();
  const fen = h("input.fen", {
    readonly: true,
    value: result.placement,
    onfocus: () => fen.select(),
  });
  const element = h(
    "div.split.plain",
    h("div.stage.stack", picture.element, control),
    h("div.side.stack", board.element, field("FEN", fen)),
  );

  function doubtBelow(confidence) {
    const unsure = SQUARES.filter((square) => result.confidences[square] < confidence);
    picture.draw(overlay({ ...result, unsure }));
    board.show({ fen: result.placement, marked: { unsure } });
    return `${unsure.length} of 64 squares marked`;
  }

  return { element, doubtBelow };
}

function ofVideo(result, picture, control, options) {
  const replays = result.games.map((game) => replay(game, options));
  const plies = result.games.flatMap((game) => game.parts).flatMap((part) => part.plies);
  picture.draw(overlay(result));
  const element = h(
    "div.stack",
    replays.length ? control : h("p.notice.problem", "A board was found, but no moves."),
    replays.map((each) => each.element),
    result.picture && [h("h2", "The last view of the board"), picture.element],
  );

  function doubtBelow(confidence) {
    for (const each of replays) each.doubtBelow(confidence);
    return `${plies.filter((ply) => (ply.confidence ?? 1) < confidence).length} of ${plies.length} moves marked`;
  }

  return { element, doubtBelow };
}
