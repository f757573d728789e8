// The parts that pages are made of.
import { make } from "./charts.js";

const ICONS = {
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 20 20",
  journeys: "M6 16a2 2 0 1 0 0 4 2 2 0 0 0 0-4M18 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4M8 18h8a3 3 0 0 0 0-6H8a3 3 0 0 1 0-6h8",
  counts: "M4 20h16M7 16v-5M12 16V5M17 16V9",
  cameras: "M4 7h11v10H4zM15 11l5-3v8l-5-3",
  access: "M8 11a4 4 0 1 0 0 8 4 4 0 0 0 0-8M11 12l8-8M16 7l3 3",
  code: "M8 8l-4 4 4 4M16 8l4 4-4 4M13.5 5l-3 14",
  leave: "M10 5H5v14h5M10 12h10M16 8l4 4-4 4",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 4M15.5 9v.1",
  yes: "M5 12.5l4.5 4.5L19 7.5",
  no: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  add: "M12 5v14M5 12h14",
  bin: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  warning: "M12 4 3 19.5h18zM12 10v4.5M12 17v.1",
  play: "M8 5.5v13l10.5-6.5z",
  flip: "M8 19V5M4.5 8.5 8 5l3.5 3.5M16 5v14M12.5 15.5 16 19l3.5-3.5",
  pointer: "M6 4l12 8-5.5 1.5L10 19z",
  line: "M5 19 19 5M4 18h2v2H4zM18 4h2v2h-2z",
  zone: "M5 9l8-5 7 6-3 10H6z",
  ground: "M12 3v6M12 15v6M3 12h6M15 12h6M12 12v.1",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
};
const TOAST_MS = 6000;

export const icon = (name) => make("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, make("path", { d: ICONS[name] }));
export const fill = (parent, ...children) => parent.replaceChildren(...make("div", {}, children).childNodes);
export const quiet = (...text) => make("p", { class: "quiet" }, text);
export const badge = (text, tone = "") => make("span", { class: `badge ${tone}` }, text);
export const row = (...children) => make("div", { class: "row" }, children);
export const spinner = () => make("div", { class: "spinner", role: "progressbar", "aria-label": "Loading" });
export const link = (label, href, { kind = "", sign } = {}) => make("a", { class: `button ${kind}`, href }, sign && icon(sign), label);

export function toast(text, tone = "") {
  const toasts = document.getElementById("toasts");
  const note = make("div", { class: `toast ${tone}` }, icon(tone ? "warning" : "yes"), text);
  toasts.append(note);
  // Shown anew, it comes above any open dialog.
  toasts.hidePopover();
  toasts.showPopover();
  setTimeout(() => note.remove(), tone ? 2 * TOAST_MS : TOAST_MS);
}

/** While the action runs, the element shows that and ignores more presses. */
export async function busy(element, action, onError = (error) => toast(error.message, "bad")) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") onError(error);
  } finally {
    element.ariaBusy = null;
  }
}

export function button(label, action, { kind = "", sign, ...attributes } = {}) {
  const onclick = () => busy(element, action);
  const element = make("button", { class: `button ${kind}`, type: "button", onclick, ...attributes }, sign && icon(sign), label);
  return element;
}

export const iconButton = (sign, label, action, attributes) =>
  button("", action, { kind: "bare square", sign, title: label, "aria-label": label, ...attributes });

export function field(label, control, hint) {
  control.setAttribute("aria-label", label);
  return make("label", { class: "field" }, make("span", {}, label), control, hint && make("small", {}, hint));
}

export const input = (name, attributes) => make("input", { name, autocomplete: "off", ...attributes });
export const checkbox = (label, attributes) => make("label", { class: "check" }, make("input", { type: "checkbox", ...attributes }), label);

/** Each option is a value, or a value and its label. */
export function select(name, options, chosen, attributes) {
  return make("select", { name, ...attributes }, options.map((option) => {
    const [value, label = value] = [option].flat();
    return make("option", { value, selected: value === chosen }, label);
  }));
}

export const valuesOf = (form) => Object.fromEntries(new FormData(form));
/** The server's messages put commands and settings between backticks. */
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? make("code", {}, part) : part));
export const notice = (text, tone = "warn") =>
  make("div", { class: `notice ${tone}`, role: tone === "bad" && "alert" }, icon("warning"), make("span", {}, withCode(text)));

/** A refusal shows in the form, which keeps what was typed. */
export function form(children, label, action, { kind = "primary", beside } = {}) {
  const problem = make("div", { class: "problem" });
  const submit = make("button", { class: `button ${kind}` }, label);
  const onsubmit = (event) => {
    event.preventDefault();
    fill(problem);
    busy(submit, () => action(valuesOf(element)), (error) => fill(problem, notice(error.message, "bad")));
  };
  const element = make("form", { class: "stack", onsubmit }, children, problem, make("div", { class: "row end" }, beside, submit));
  return element;
}

export function dialog(title, content, kind = "") {
  const close = () => element.close();
  const element = make("dialog", { class: kind, "aria-label": title, closedby: "any", onclose: () => element.remove() },
    make("header", {}, make("h2", {}, title), iconButton("no", "Close", close)),
    content);
  document.body.append(element);
  element.showModal();
  element.querySelector("form :is(input, select)")?.focus();
  return element;
}

export function ask(title, children, label, action, kind = "primary") {
  const done = async (values) => {
    await action(values);
    element.close();
  };
  const element = dialog(title, form(children, label, done, { kind, beside: button("Cancel", () => element.close()) }));
}

export const empty = (sign, title, text, ...actions) =>
  make("div", { class: "empty" }, icon(sign), make("h2", {}, title), make("p", {}, withCode(text)), row(actions));

export function failure(error, retry) {
  const titles = { 0: "No connection", 403: "Your key cannot see this", 404: "Not found", 429: "Too many requests" };
  const element = empty("warning", titles[error.status] ?? "That did not work", error.message, retry && button("Try again", retry));
  element.role = "alert";
  return element;
}

/** An element that shows what `load` last made. An earlier load that is still running is dropped. */
export function slot(load, pageSignal) {
  const element = make("div", { class: "slot" }, spinner());
  let running;
  element.refresh = async () => {
    running?.abort();
    running = new AbortController();
    const signal = AbortSignal.any([running.signal, pageSignal].filter(Boolean));
    element.ariaBusy = "true";
    const content = await load(signal).catch((error) => {
      if (!signal.aborted && error.status === undefined) reportError(error);
      return failure(error, element.refresh);
    });
    if (signal.aborted) return;
    keepingFocus(element, () => fill(element, content));
    element.ariaBusy = null;
  };
  element.refresh();
  return element;
}

/** What is drawn anew gives the focus back to the element with the same `data-focus`. */
export function keepingFocus(parent, draw) {
  const name = parent.contains(document.activeElement) && document.activeElement.dataset.focus;
  draw();
  if (name) parent.querySelector(`[data-focus="${CSS.escape(name)}"]`)?.focus({ preventScroll: true });
}

/** Appends further pages to `list` for as long as `next` gives a cursor. */
export function more(list, cursor, next) {
  const action = async () => {
    const [items, following] = await next(cursor);
    list.append(...items);
    items[0]?.querySelector("a, button")?.focus({ preventScroll: true });
    cursor = following;
    if (!cursor) element.remove();
  };
  const element = make("div", { class: "more" }, button("Show more", action));
  return cursor && element;
}

export const heading = (title, text, ...actions) =>
  make("header", { class: "heading" }, make("div", {}, make("h1", { tabindex: -1 }, title), text && quiet(text)), row(actions));

export const panel = (title, content, ...actions) => make("section", { class: "panel", "aria-label": title },
  make("header", {}, make("h2", {}, title), row(actions)), content);

export const tile = (label, value, note) =>
  make("div", { class: "tile" }, make("span", {}, label), make("b", {}, value), note && make("small", {}, note));

export const tableRow = (cells) => make("tr", {}, cells.map((cell) => make("td", {}, cell)));

export const table = (columns, rows, kind = "") => make("div", { class: "scroll" }, make("table", { class: kind },
  make("thead", {}, make("tr", {}, columns.map((name) => make("th", { scope: "col" }, name)))),
  make("tbody", {}, rows.map(tableRow))));

export const facts = (rows) => make("dl", { class: "facts" },
  rows.filter(Boolean).map(([name, ...value]) => [make("dt", {}, name), make("dd", {}, value)]));

export const meter = (share, tone = "") =>
  make("span", { class: `meter ${tone}`, "aria-hidden": "true" }, make("i", { style: `width:${100 * share}%` }));
