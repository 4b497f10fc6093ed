// The Live tab: how things stand, what is being asked, and the game.

import { command } from "./api.js";
import { cameraPicture } from "./camera.js";
import { offerButtons, promptCard } from "./controls.js";
import { h, refill, sentence, toggle } from "./dom.js";

const MOODS = {
  recording: "good",
  waiting: "calm",
  unsure: "warn",
  no_board: "warn",
  no_camera: "bad",
};

export function statusLine({ table, sight }) {
  const isWell = ["recording", "waiting"].includes(table.status);
  const hint = sentence(sight.hint ?? "");
  return {
    mood: MOODS[table.status],
    text: isWell ? hint || table.message : `${table.message} ${hint}`,
  };
}

export const showStatus = ({ mood, text }) => h(`p.status.${mood}`, h("i.dot"), h("span", text));

export function liveView({ game, signal }) {
  const status = h("div", { role: "status" });
  const guidance = h("div.stack", { role: "alert" });
  const prompts = h("div.stack", { "aria-live": "polite" });
  const offers = h("div.row.even");
  const camera = cameraPicture(signal);
  let speaks = false;
  const say = (text) => speaks && speak(text);
  const play = game.live({ signal, say });

  const switches = h(
    "div.row",
    toggle("Camera", "camera", (isOn) => (camera.element.hidden = !isOn)),
    window.speechSynthesis && toggle("Speak moves", "speak", (isOn) => (speaks = isOn)),
    play.switches,
    game.tile && h("a.chip", { href: "/board", target: "_blank" }, "Wall view"),
  );

  const element = h(
    "div.split",
    h("div.notices.stack", status, play.news, guidance, prompts),
    h("div.stage", play.stage),
    h("div.side.stack", offers, switches, camera.element, play.side),
  );

  function update(state) {
    const { table, parts, sight } = state;
    const match = parts.find((part) => part.about === "match")?.message;
    const ailing = parts.filter((part) => part.about !== "match" && part.state !== "ok");
    const problems = [state.remark, ...ailing.map((part) => part.message)].filter(Boolean);
    refill(status, statusLine(state), showStatus);
    refill(guidance, [match, problems], () => [
      match && h("p.notice.guidance", sentence(match)),
      problems.map((text) => h("p.notice.problem", text)),
    ]);
    refill(prompts, table.prompts, (open) =>
      open.map((prompt) => promptCard(prompt, command, play.evidence(prompt))),
    );
    refill(offers, state.offers, offerButtons);
    camera.draw(game.overlay(sight, table));
    play.update(table, sight);
  }

  return { element, update };
}

/** Some browsers have voices that send the text to a server; those are not used. */
function speak(text) {
  const voices = speechSynthesis.getVoices().filter((voice) => voice.localService);
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = "en";
  utterance.voice = voices.find((voice) => voice.lang.startsWith("en")) ?? voices[0] ?? null;
  speechSynthesis.speak(utterance);
}
