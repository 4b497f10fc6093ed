// Asks for a square's piece, a town's facts and the cards in play. `send` takes commands.

import { button, card, dialog, field, form, h, reporting, select, sentence } from "../dom.js";
import { CUBES, choicesOf, drawing, ownerOf, titleOf } from "./pieces.js";

// Each with its label, its range, and the card or monument that makes it matter.
const COUNTS = {
  shrine: ["Buildings once the Shrine was built", 1, 16, "shrine-of-the-elder-tree"],
  starloom: ["Finished in place", 1, 12, "starloom"],
  warehouse: ["Cubes on all Warehouses", 0, 48, "warehouse"],
  neighbour_halls: ["Feast Halls of the player to the right", 0, 16, "feast-hall"],
  builder_turns: ["Turns as Master Builder, for a tie", 0, 999],
};

export function askPiece(town, square, current, { legend, town_cards }, send) {
  const mend = (piece) => async () => {
    await send("mend_square", { town: town.id, square, piece });
    box.close();
  };
  const choice = (name) => {
    const label = [drawing(name, legend), h("span", titleOf(name, legend))];
    const element = button(label, mend(name ?? "empty"), ".plot");
    element.ariaPressed = name === current;
    return element;
  };
  const box = dialog(
    `${ownerOf(town)}, ${square}`,
    h("div.plots.picks", [...town_cards, "monument", ...CUBES, null].map(choice)),
    square in town.mended && button("Go by the camera again", mend(null)),
  );
}

export function askFacts(town, { legend, town_cards, towns }, send, canLeave) {
  const choice = (name, options) => select({ name }, { "": "Not given", ...options });
  const others = towns.filter((each) => each.id !== town.id);
  const monument = choice("monument", choicesOf("monument", legend));
  const neighbour = choice("neighbour", Object.fromEntries(others.map((t) => [t.id, ownerOf(t)])));
  const counts = Object.entries(COUNTS).map(([name, [label, min, max, cause]]) => ({
    cause,
    element: field(label, h("input", { name, type: "number", min, max })),
  }));
  const seating = field("The town to the right", neighbour);

  function showWhatMatters() {
    const causes = [undefined, monument.value, ...town_cards];
    seating.hidden = !(others.length && causes.includes("feast-hall"));
    for (const { cause, element } of counts) {
      const isCounted = cause === "feast-hall" && neighbour.value;
      element.hidden = element.control.disabled = Boolean(isCounted) || !causes.includes(cause);
    }
  }

  async function save(values) {
    const given = Object.entries(values)
      .filter(([, text]) => text.trim())
      .map(([name, text]) => [name, ["player", "monument"].includes(name) ? text.trim() : +text]);
    const facts = Object.fromEntries(given);
    const forget = Object.keys(values).filter((name) => !(name in facts));
    await send("town_facts", { town: town.id, ...facts, forget });
    box.close();
  }

  async function leave() {
    await send("remove_town", { town: town.id });
    box.close();
  }

  const entry = form(
    save,
    field("Player", h("input", { name: "player", maxlength: 40, autocomplete: "off" })),
    field("Monument", monument),
    seating,
    counts.map((each) => each.element),
    h("div.row.even", canLeave && button("Remove this town", leave), h("button.primary", "Save")),
  );
  for (const input of entry.elements) if (input.name) input.value = town.facts[input.name] ?? "";
  entry.addEventListener("change", showWhatMatters);
  showWhatMatters();
  const box = dialog(`Details of town ${town.id}`, entry);
}

export function cardsInPlay({ legend, town_cards }, send) {
  const choice = (name) => {
    const colour = legend[name][1];
    const onchange = reporting(() => send("town_cards", { cards: [element.value] }));
    const element = select({ onchange }, choicesOf(colour, legend));
    element.value = name;
    return element.length > 1 && field([drawing(name, legend), sentence(colour)], element);
  };
  return card("Cards in play", h("div.pairs", town_cards.map(choice)));
}
