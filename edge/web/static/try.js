// The Try tab: a photo or a video in, the annotated reading out.

import { request } from "./api.js";
import { button, field, fill, h, select } from "./dom.js";

export function tryView({ about, games, names, signal }) {
  const { photo, video } = about.limits;
  const outcome = h("div.stack");
  const which = select({}, names);
  which.value = about.game;
  const input = h("input.unseen", {
    type: "file",
    accept: "image/jpeg,image/png,image/webp,video/*",
    onchange: () => read(input.files[0]),
  });
  const target = h(
    "label.drop",
    {
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => {
        event.preventDefault();
        read(event.dataTransfer.files[0]);
      },
    },
    input,
    h("strong", "Choose a photo or a video"),
    h(
      "span.muted",
      `Photos up to ${photo.megabytes} MB and ${photo.megapixels} megapixels, videos up to ` +
        `${video.megabytes} MB and 1080p. Nothing is kept.`,
    ),
  );
  let job = null;
  signal.addEventListener("abort", () => job?.abort());

  async function read(file) {
    if (!file) return;
    job?.abort();
    const mine = (job = new AbortController());
    const [bar, name, game] = [h("progress"), file.name, which.value];
    const title = h("h2.file", name);
    fill(
      outcome,
      title,
      h(
        "div.row",
        bar,
        button("Cancel", () => mine.abort()),
      ),
    );
    input.value = "";
    try {
      const { result, warning } = await upload(file, game, about.limits, mine.signal, bar);
      const shown = games[game].trial(result, { name, signal: mine.signal });
      fill(outcome, title, warning && h("p.notice.problem", warning), shown);
    } catch (error) {
      const said = !mine.signal.aborted && [
        title,
        h("p.notice.problem", { role: "alert" }, error.message),
      ];
      if (job === mine) fill(outcome, said);
    }
  }

  return {
    element: h("div.stack.trying", about.games.length > 1 && field("Game", which), target, outcome),
  };
}

/** 0 if the browser cannot tell; the table checks it too. */
function pixelsIn(file) {
  const image = new Image();
  return new Promise((resolve) => {
    image.onload = image.onerror = () => {
      resolve(image.naturalWidth * image.naturalHeight);
      URL.revokeObjectURL(image.src);
    };
    image.src = URL.createObjectURL(file);
  });
}

async function upload(file, game, limits, signal, bar) {
  const isPhoto = file.type.startsWith("image/") || /\.(hei[cf]|jpe?g|png|webp)$/i.test(file.name);
  const kind = isPhoto ? "photo" : "video";
  const most = limits[kind].megabytes;
  if (file.size > most * 1e6) throw new Error(`A ${kind} may be up to ${most} MB.`);
  const { megapixels } = limits.photo;
  if (isPhoto && (await pixelsIn(file)) > megapixels * 1e6)
    throw new Error(`A photo may have up to ${megapixels} megapixels. Choose a smaller size.`);
  const response = await request(`/api/try/${game}/${kind}`, {
    method: "POST",
    body: file,
    signal,
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const news = {};
  for (let rest = "", piece; !(piece = await reader.read()).done;) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    Object.assign(news, ...lines.filter(Boolean).map((line) => JSON.parse(line)));
    if (news.progress) bar.value = news.progress;
  }
  if (!news.result) throw new Error(news.error ?? "The table stopped before the file was read.");
  return news;
}
