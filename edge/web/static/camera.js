// A picture with a drawing over it, and the camera's picture for as long as it is on show.

import { loadPicture } from "./api.js";
import { fill, h, svg } from "./dom.js";

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/** `draw` takes a function from the picture's size in pixels to SVG elements. */
export function drawnPicture(alt) {
  const image = h("img", { alt });
  const drawing = svg("svg.drawing", { "aria-hidden": "true" });
  let shapes = () => [];
  let size = null;

  function redraw() {
    if (size) fill(drawing, shapes(...size));
  }

  image.addEventListener("load", () => {
    const now = [image.naturalWidth, image.naturalHeight];
    if (String(now) === String(size)) return;
    size = now;
    drawing.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    element.style.setProperty("--ratio", size[0] / size[1]);
    redraw();
  });
  const element = h("div.picture", image, drawing);
  const draw = (latest) => {
    shapes = latest;
    redraw();
  };
  return { element, image, draw };
}

export function cameraPicture(signal) {
  const picture = drawnPicture("The camera's view");
  const trouble = h("p.trouble", "Waiting for the camera…");
  picture.element.append(trouble);

  (async () => {
    while (!signal.aborted) {
      if (document.hidden || !picture.element.offsetParent) {
        await pause(100);
        continue;
      }
      try {
        await loadPicture(picture.image, "/api/camera.jpg", { signal });
        trouble.hidden = true;
      } catch (error) {
        Object.assign(trouble, { hidden: false, textContent: error.message });
        await pause(1000);
      }
    }
  })();
  return picture;
}
