// Names the players and the occasion.

import { command } from "../api.js";
import { card, field, form, h, sentence, toast } from "../dom.js";
import { known } from "./notation.js";

export function setup() {
  const inputs = ["white", "black", "event", "round"].map((name) =>
    h("input", { name, maxlength: 255, autocomplete: "off" }),
  );
  let isPlaying = false;

  async function save(values) {
    const changed = inputs.filter((input) => input.value || input.defaultValue);
    await command("players", Object.fromEntries(changed.map(({ name }) => [name, values[name]])));
    toast(isPlaying ? "Saved for this game." : "Saved for the next game.");
  }

  // A default shows only in a field that the user has not typed in.
  function update({ game }) {
    isPlaying = Boolean(game && !game.result);
    for (const input of inputs)
      input.defaultValue = isPlaying ? known(game.tags[sentence(input.name)]) : "";
  }

  const fields = h(
    "div.pairs",
    inputs.map((input) => field(sentence(input.name), input)),
  );
  return { element: card("Players", form(save, fields, h("button", "Save names"))), update };
}
