// Builds elements. Strings only ever become text nodes, so a name cannot become markup.

/** `h("p.note", {title}, "text", child)`. The attributes may be left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, rest);

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const shown = new WeakMap();

/** Rebuilds only when the data has changed, so that focus and a half-made tap survive a push. */
export function refill(element, data, render) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return false;
  shown.set(element, key);
  fill(element, render(data));
  return true;
}

/** A failure of the action is shown to the user. */
export const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    toast(error.message, "bad");
  }
};

export const button = (label, action, kind = "") =>
  h(`button${kind}`, { type: "button", onclick: reporting(action) }, label);

export const form = (action, ...children) =>
  h(
    "form.stack",
    {
      onsubmit: reporting((event) => {
        event.preventDefault();
        return action(Object.fromEntries(new FormData(event.target)));
      }),
    },
    children,
  );

export const field = (label, input) => h("label.field", h("span", label), input);

export const select = (attributes, options) =>
  h(
    "select",
    attributes,
    Object.entries(options).map(([value, text]) => h("option", { value }, text)),
  );

export const card = (title, ...children) => h("section.card.stack", h("h2", title), children);

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** An on/off button that this browser remembers. */
export function toggle(label, key, onChange) {
  const set = (isOn) => {
    element.setAttribute("aria-pressed", isOn);
    localStorage.setItem(key, isOn);
    onChange(isOn);
  };
  const element = button(label, () => set(localStorage.getItem(key) !== "true"), ".chip");
  set(localStorage.getItem(key) === "true");
  return element;
}

export function toast(text, kind = "good") {
  document.querySelector(".toast")?.remove();
  const element = h(`div.toast.${kind}`, { role: "alert" }, sentence(text));
  ([...document.querySelectorAll("dialog[open]")].pop() ?? document.body).append(element);
  setTimeout(() => element.remove(), kind === "bad" ? 8000 : 3000);
}

export function dialog(title, ...children) {
  const close = h("button.quiet", { "aria-label": "Close", onclick: () => element.close() }, "✕");
  const element = h(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    h("header", h("h2", title), close),
    h("div.stack", children),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** Asks with one button for each of the `choices`, a table of labels and actions. */
export function choose(title, text, choices) {
  const buttons = Object.entries(choices).map(([label, action]) =>
    button(label, async () => {
      await action();
      box.close();
    }),
  );
  const box = dialog(title, text && h("p.muted", text), h("div.row.even", buttons));
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
