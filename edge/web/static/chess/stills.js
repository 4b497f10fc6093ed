// The camera's pictures from before and after a move, if the table still has them.

import { loadPicture } from "../api.js";
import { h, sentence } from "../dom.js";

export function stills(ply) {
  const element = h("div.stills", { hidden: true });
  const loads = ["before", "after"].map((when) => {
    const image = h("img", { alt: `The board ${when} the move` });
    const enlarge = h(
      "button",
      { type: "button", onclick: () => element.classList.toggle("large") },
      image,
    );
    element.append(h("figure", enlarge, h("figcaption", sentence(when))));
    return loadPicture(image, `/api/chess/plies/${ply}/${when}.jpg`);
  });
  Promise.all(loads).then(
    () => (element.hidden = false),
    () => element.remove(),
  );
  return element;
}
