// One town with its score sheet. With no `open`, nothing in it can be changed.

import { button, h } from "../dom.js";
import { CUBES, drawing, ownerOf, squareAt, titleOf } from "./pieces.js";

const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

export function showTown(town, { legend, towns, isAway }, open) {
  const isRanked = town.place && towns.length > 1;
  const head = h(
    "header",
    h("span.tag", { title: `Town ${town.id}` }, String(town.id)),
    h("h2", ownerOf(town)),
    isRanked && h("span.muted", ordinal(town.place), !town.place_is_sure && "?"),
    isAway && h("span.muted", "out of view"),
    open && button("Details", () => open.facts(town), ".chip"),
    h("strong.points", { title: "Score" }, String(town.score ?? "?")),
  );
  const needs = town.missing.map((each) => each.what).join(", and ");
  const isTied = isRanked && !town.place_is_sure;
  const asking = (text) =>
    h("div.notice.problem.row.apart", h("span", text), button("Give it", () => open.facts(town)));
  return h(
    "section.card.town",
    { "aria-label": `Town ${town.id}` },
    head,
    h("div.body", plots(town, legend, open), sheet(town, legend)),
    open && needs && asking(`The score needs ${needs}.`),
    open && isTied && asking("The tie goes first to fewer turns as Master Builder."),
  );
}

function plots(town, legend, open) {
  const plot = (name, square) => {
    const marks = ["uncertain", "unfed"].filter((mark) => town[mark].includes(square));
    if (square in town.mended) marks.push("mended");
    return h(
      [open ? "button" : "div", "plot", ...marks].join("."),
      {
        "aria-label": [`${square}: ${titleOf(name, legend)}`, ...marks].join(", "),
        onclick: () => open?.square(town, square, name),
      },
      h("small", square),
      drawing(name, legend),
      name && h("span", marks.includes("unfed") ? "Unfed" : titleOf(name, legend)),
    );
  };
  const row = (names, at) => names.map((name, column) => plot(name, squareAt(at, column)));
  return h("div.plots", town.grid.map(row));
}

function sheet({ grid, breakdown, facts, score, subtotal }, legend) {
  const counted = grid.flat().map((name) => (!name || CUBES.includes(name) ? "empty" : name));
  const line = ([name, points]) => {
    const count = counted.filter((each) => each === name).length;
    const title = titleOf((name === "monument" && facts.monument) || name, legend);
    const label = [drawing(name, legend), title, count > 1 && h("span.muted", ` ×${count}`)];
    return count && h("tr", h("th", label), h("td", String(points ?? "?")));
  };
  const sum = score === null ? "Known so far" : "Total";
  const total = h("tr", h("th", sum), h("td", String(subtotal)));
  return h("table.score-sheet", h("tbody", Object.entries(breakdown).map(line)), h("tfoot", total));
}
