// All that the page knows of chess. Another game gives the same, and a line in main.js.

import { desk, feature, names, tile, title } from "./hall.js";
import { live } from "./live.js";
import { overlay } from "./overlay.js";
import { setup } from "./players.js";
import { listing, replay } from "./replay.js";
import { trial } from "./trial.js";

export const chess = {
  cornerNames: ["a1", "h1", "h8", "a8"],
  aiming:
    "Show the whole board, from as high as you can. If the grid is off, drag each ring to the " +
    "outer corner of its square, with a1 at White's left hand. In a game, the pieces show which way round it is.",
  desk,
  feature,
  listing,
  live,
  names,
  overlay,
  replay,
  setup,
  tile,
  title,
  trial,
};
