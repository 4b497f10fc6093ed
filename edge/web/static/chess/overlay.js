// The grid and the readings, drawn over a picture.

import { svg } from "../dom.js";
import { cellOf, codeOf, piecesOf } from "./notation.js";

const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** Gives what a drawn picture takes. The corners are those of a1, h1, h8 and a8. */
export const overlay =
  ({ corners, placement = "", unsure = [], hidden = [] }) =>
  (width, height) => {
    if (!corners) return [];
    const [a1, h1, h8, a8] = [0, 2, 4, 6].map((at) => [
      corners[at] * width,
      corners[at + 1] * height,
    ]);
    const project = perspective(a8, h8, h1, a1);
    const at = (x, y) => project(x / 8, y / 8);
    const lines = NINE.map((n) => `M${at(n, 0)}L${at(n, 8)}M${at(0, n)}L${at(8, n)}`).join("");
    if (/NaN|Infinity/.test(lines)) return [];

    const outline = (kind) => (square) => {
      const [x, y] = cellOf(square);
      return svg(`polygon.${kind}`, {
        points: [at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)].join(" "),
      });
    };
    const badge = ([square, piece]) => {
      const [column, row] = cellOf(square);
      const [[x, y], [nextX, nextY]] = [at(column + 0.5, row + 0.5), at(column + 1.5, row + 1.5)];
      const r = Math.hypot(nextX - x, nextY - y) / 5;
      return svg(
        `g.badge${unsure.includes(square) ? ".doubt" : ""}`,
        svg("circle", { cx: x, cy: y, r }),
        svg("image", {
          href: `/pieces/${codeOf(piece)}.svg`,
          x: x - 0.9 * r,
          y: y - 0.95 * r,
          width: 1.8 * r,
          height: 1.8 * r,
        }),
      );
    };
    const pieces = [...piecesOf(placement)].filter(([square]) => !hidden.includes(square));
    return [
      svg("path.grid", { d: lines }),
      hidden.map(outline("covered")),
      unsure.map(outline("unsure")),
      pieces.map(badge),
    ];
  };

/** From the unit square to the four points, taken clockwise from its origin. */
function perspective([x0, y0], [x1, y1], [x2, y2], [x3, y3]) {
  const [sx, sy] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (sx * (y3 - y2) - sy * (x3 - x2)) / area;
  const k = (sy * (x1 - x2) - sx * (y1 - y2)) / area;
  return (u, v) => {
    const depth = g * u + k * v + 1;
    return [
      ((x1 - x0 + g * x1) * u + (x3 - x0 + k * x3) * v + x0) / depth,
      ((y1 - y0 + g * y1) * u + (y3 - y0 + k * y3) * v + y0) / depth,
    ];
  };
}
