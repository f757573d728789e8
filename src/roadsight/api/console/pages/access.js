// Keys, and the audit log.
import { call, get, post } from "../api.js";
import { passageLink } from "../cards.js";
import { make, words } from "../charts.js";
import { capital, localTime, plural, site } from "../site.js";
import {
  ask, badge, button, dialog, field, heading, input, more, panel, quiet, select, slot, table, tableRow, valuesOf,
} from "../widgets.js";
import { filterForm } from "./filters.js";
import { shownOnce } from "./sign-in.js";

const PAGE_SIZE = 25;
const ROLES = [
  ["counts", "Counts: sees no picture or single vehicle"],
  ["viewer", "Viewer: also searches and exports"],
  ["admin", "Admin: also changes things and makes keys"],
];
const LIVES = [["1d", "A day"], ["7d", "A week"], ["30d", "30 days"], ["90d", "90 days"], ["365d", "A year"]];
const ACTIONS = [
  "search", "view", "picture", "journeys", "journey summary", "events", "bin", "clip", "export", "correct", "undo", "hold",
  "release", "erase", "add camera", "redraw", "remove camera", "make key", "revoke key", "refused",
];
const ROUTINE = new Set(["limit", "order", "cursor"]);

function askKey(onMade) {
  ask("Make a key", [
    field("Name", input("name", { required: true, maxlength: 255 }), "The person or system that will use it."),
    field("Role", select("role", ROLES, "counts")),
    field("Expires after", select("expires", LIVES, "90d")),
  ], "Make key", async (values) => {
    const made = await post("keys", values);
    onMade();
    // Once this dialog has closed, so that the next one keeps the focus.
    setTimeout(() => dialog(`The key of ${made.name}`, make("div", { class: "stack" }, shownOnce(made.key))));
  });
}

function keyRow(key, onChange) {
  const revoke = () => ask(`Revoke the key of ${key.name}`, quiet("It stops working at once, for good."), "Revoke",
    () => call(`keys/${key.id}`, { method: "DELETE" }).then(onChange), "danger");
  return [
    [make("b", {}, key.name), key.id === site.about.key.id && badge("you", "info")],
    capital(key.role),
    make("code", {}, `rs_${key.id}_…`),
    localTime(key.expires_at).slice(0, 16),
    badge(capital(key.state), key.state === "active" ? "good" : ""),
    key.state === "active" && button("Revoke", revoke, { kind: "small warning", "aria-label": `Revoke the key of ${key.name}` }),
  ];
}

function entryRow({ time, name, address, action, details, passages }) {
  const shown = (value) => [value].flat().map((each) => (typeof each === "object" ? each.name ?? JSON.stringify(each) : each)).join(", ");
  const said = Object.entries(details).filter(([what]) => !ROUTINE.has(what)).map(([what, value]) => `${words(what)}: ${shown(value)}`);
  const links = passages.map((id) => passageLink(id, null, {}, make("code", {}, id)));
  return [
    localTime(time),
    [name, make("small", {}, address ?? "by a command")],
    badge(capital(action), { refused: "bad", erase: "warn" }[action]),
    make("span", { class: "details" }, said.join(" · ")),
    links.length > 1 ? make("details", {}, make("summary", {}, plural(links.length, "passage")), make("div", { class: "stack tight" }, links)) : links,
  ];
}

export function accessPage({ signal }) {
  const refresh = () => [keys, log].map((each) => each.refresh());
  const filters = filterForm("toolbar", [
    field("Who", input("name")),
    field("What", select("action", [["", "Anything but pictures"], ...ACTIONS.map((action) => [action, capital(action)])])),
    field("Passage", input("passage", { placeholder: "Its whole id" })),
  ], () => log.refresh());

  const keys = slot(async (loading) => table(["Name", "Role", "Key", "Expires", "State", ""],
    (await get("keys", {}, loading)).keys.map((key) => keyRow(key, refresh))), signal);

  const log = slot(async (loading) => {
    const asked = valuesOf(filters);
    const page = (cursor) => get("audit", { ...asked, without: asked.action ? null : "picture", limit: PAGE_SIZE, cursor }, loading);
    const first = await page();
    if (!first.entries.length) return quiet("No entry passes these filters.");
    const list = table(["When", "Who", "What", "Details", "Shown or changed"], first.entries.map(entryRow), "log");
    return [list, more(list.querySelector("tbody"), first.next_cursor, async (cursor) => {
      const next = await page(cursor);
      return [next.entries.map(entryRow).map(tableRow), next.next_cursor];
    })];
  }, signal);

  return [
    heading("Access", "Who may use this server, and what they did.", button("Make a key", () => askKey(refresh), { kind: "primary", sign: "add" })),
    panel("Keys", keys),
    panel("Audit log", [filters, log]),
  ];
}
