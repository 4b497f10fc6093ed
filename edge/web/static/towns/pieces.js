// Names and drawings of what stands on a square. The `legend` gives each card's title and colour.

import { sentence, svg } from "../dom.js";

export const CUBES = ["wood", "wheat", "brick", "glass", "stone"];

const CUBE = "M8 9h8v8H8z";
const SHAPES = {
  blue: "M5 20v-9l7-6 3 2.6V5h2.5v4.7L19 11v9z",
  red: "M3 20v-8l5.5-5L14 12V7a3.5 3.5 0 0 1 7 0v13z",
  grey: "M4 13a8 3.5 0 0 1 16 0v3.5a8 3.5 0 0 1-16 0z",
  orange: "M3 20V10l3-8 3 8v2h10l2 3v5z",
  green: "M7 20V11l5-9 5 9v9z",
  yellow: "M3 20v-8h6l3-8 3 8h6v8h-6.5a2.5 3.5 0 0 0-5 0z",
  black: "M2 20V8l6 4V8l6 4V8l8 5v7z",
  monument: "M7 21l1-12-2-2V3h2.5v2h2.2V3h2.6v2h2.2V3H18v4l-2 2 1 12z",
};

export const titleOf = (name, legend) => legend[name]?.[0] ?? sentence(name ?? "empty");

/** The cards of one colour, or the monuments, as names and titles. */
export const choicesOf = (piece, legend) =>
  Object.fromEntries(
    Object.entries(legend)
      .filter(([, [, its]]) => its === piece)
      .map(([name, [title]]) => [name, title]),
  );

export function drawing(name, legend) {
  const piece = legend[name]?.[1] ?? name ?? "empty";
  const shape = CUBES.includes(piece) ? CUBE : SHAPES[piece];
  const frame = { viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg(`svg.model.${piece}`, frame, shape && svg("path", { d: shape }));
}

export const squareAt = (row, column) => `${"abcd"[column]}${4 - row}`;

export const ownerOf = ({ id, player }) => player ?? `Town ${id}`;
