// The Set-up tab: aim the camera, place the corners, name the players, check the links.

import { command } from "./api.js";
import { cameraPicture } from "./camera.js";
import { button, card, field, h, refill, reporting, select, sentence, toast } from "./dom.js";
import { showStatus, statusLine } from "./live.js";

const UNPLACED = [0.25, 0.8, 0.75, 0.8, 0.75, 0.2, 0.25, 0.2];
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LINK_NAMES = { mqtt: "MQTT", dgt: "DGT", web: "Web page" };

export function setupView({ about, game, names, signal }) {
  const camera = cameraPicture(signal);
  const status = h("div", { role: "status" });
  const links = h("ul.links");
  const settings = game.setup();
  let sight = {};
  let table = null;
  let draft = null; // the corners as the user has them, until they are saved

  const corners = () => draft ?? sight.corners ?? UNPLACED;
  const handles = game.cornerNames.map((name, index) =>
    handle(
      name,
      camera.element,
      () => corners().slice(2 * index, 2 * index + 2),
      (point) => {
        const moved = [...corners()];
        moved.splice(2 * index, 2, ...point.map((each) => Math.min(Math.max(each, -0.02), 1.02)));
        edit(moved);
      },
    ),
  );
  const turn = button("Turn the board", () =>
    edit([...corners().slice(2), ...corners().slice(0, 2)]),
  );
  const undo = button("Undo", () => edit(null));
  const save = button(
    "Save",
    async () => {
      await command("set_corners", { corners: draft });
      sight = { corners: draft };
      edit(null);
      toast("Corners saved.");
    },
    ".primary",
  );

  function edit(latest) {
    draft = latest;
    save.disabled = undo.disabled = !draft;
    for (const each of handles) each.place();
    camera.draw(game.overlay(draft ? { corners: draft } : sight, table));
  }

  camera.element.append(...handles.map((each) => each.element));
  const choose = async () => {
    const game = choice.value;
    choice.value = about.game; // the page is loaded afresh once the table has changed
    await command("choose_game", { game });
  };
  const choice = select({ onchange: reporting(choose) }, names);
  choice.value = about.game;
  const element = h(
    "div.split.aiming",
    h("div.notices", status),
    h(
      "div.stage.stack",
      camera.element,
      handles.length > 0 && h("div.row.even", turn, undo, save),
      h("p.muted", game.aiming),
    ),
    h(
      "div.side.stack",
      settings.element,
      card("Table", field("Game", choice), links),
    ),
  );

  function update(state) {
    ({ sight, table } = state);
    edit(draft);
    refill(status, statusLine(state), showStatus);
    refill(
      links,
      state.parts.filter((part) => part.about !== "match"),
      showLinks,
    );
    settings.update(state.table);
  }

  edit(null);
  return { element, update };
}

const showLinks = (parts) =>
  parts.length
    ? parts.map(({ about, state, message }) =>
        h(
          `li.${state === "ok" ? "good" : "warn"}`,
          h("i.dot"),
          h("span", h("strong", LINK_NAMES[about] ?? sentence(about)), " ", message),
        ),
      )
    : h(
        "li.muted",
        "No links are set up. MQTT, Lichess, DGT and a robot are added in the config file.",
      );

/** A corner to drag, or to nudge with the arrow keys. Points are fractions of the picture. */
function handle(name, picture, where, moveTo) {
  let grip = null; // so that the corner does not jump to the finger
  const pointed = ({ clientX, clientY }) => {
    const { left, top, width, height } = picture.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  };
  const element = h(
    "button.handle",
    {
      "aria-label": `Corner ${name}`,
      onpointerdown: (event) => {
        element.setPointerCapture(event.pointerId);
        grip = pointed(event).map((each, axis) => each - where()[axis]);
      },
      onpointermove: (event) =>
        grip && moveTo(pointed(event).map((each, axis) => each - grip[axis])),
      onlostpointercapture: () => (grip = null),
      onkeydown: (event) => {
        if (!STEPS[event.key]) return;
        event.preventDefault();
        const step = event.shiftKey ? 0.02 : 0.002;
        moveTo(where().map((each, axis) => each + step * STEPS[event.key][axis]));
      },
    },
    h("span", name),
  );
  const place = () => {
    const [left, top] = where().map((each) => `${100 * Math.min(Math.max(each, -0.02), 1.02)}%`);
    Object.assign(element.style, { left, top });
  };
  return { element, place };
}
