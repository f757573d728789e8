// Search by picture, passage or words; confirm or reject each match; export the timeline of the confirmed.
import { addressOf, call, download, get, pairs } from "../api.js";
import { card, stops } from "../cards.js";
import { duration, make } from "../charts.js";
import { chance, describe, firstSeen, may, plural, site } from "../site.js";
import {
  button, empty, field, fill, heading, iconButton, input, link, more, notice, panel, quiet, slot, valuesOf,
} from "../widgets.js";
import { filterForm, searchFields, searchFilters } from "./filters.js";
import { opener } from "./passage.js";
import { photoPicker } from "./photo.js";

const PAGE_SIZE = 24;
const WAIT_S = 25;
const READING = ["waiting", "connecting", "live"];
const LIKELY = 0.7;
const POSSIBLE = 0.3;

/** A picture cannot stand in the address, so it is kept here for a return to the same one. */
let kept = { address: null, photo: {} };

function likeness({ match_probability: share, similarity }) {
  if (similarity === null) return null;
  if (share === null) return make("span", { class: "chance", title: "How alike they look, up to 1" }, `similarity ${similarity.toFixed(2)}`);
  const tone = share >= LIKELY ? "likely" : share >= POSSIBLE ? "possible" : "";
  return make("span", { class: `chance ${tone}`, title: `The chance that it is the same vehicle. Similarity ${similarity.toFixed(2)}` }, chance(share));
}

function timeline(confirmed, open, onRemove, reason) {
  const instant = (passage) => Date.parse(passage.first_seen);
  const ordered = confirmed.toSorted((a, b) => !a.first_seen - !b.first_seen || instant(a) - instant(b) || a.first_seen_s - b.first_seen_s);
  const legs = ordered.slice(1).map((passage, index) =>
    [passage.first_seen ? duration(Math.round((instant(passage) - instant(ordered[index])) / 1000)) : "undated"]);
  const list = ordered.map((passage) =>
    ({ id: passage.id, camera: passage.camera, image: passage.bestshots[0]?.image, time: firstSeen(passage), title: describe(passage) }));
  const exported = (format) => () =>
    download("timeline", { method: "POST", json: { passage: list.map(({ id }) => id), format, reason: reason() || null } });
  const extra = ({ id, camera }) => iconButton("no", `Take the passage at ${camera} off the timeline`, () => onRemove(id));
  return panel("Timeline", stops(list, legs, open, { extra }),
    button("Export CSV", exported("csv"), { kind: "small", sign: "download" }),
    button("Export report", exported("html"), { kind: "small primary", sign: "download" }));
}

/** Offers the passages that arrive while the list is open, and are not on it. It waits out a lost connection. */
async function watchArrivals({ cursor, camera, listed }, signal, onArrival) {
  const arrived = new Set();
  while (!signal.aborted) {
    const batch = await get("events", { cursor, camera, wait_s: WAIT_S }, signal).catch(() => null);
    cursor = batch?.cursor ?? cursor;
    for (const { type, id } of batch?.events ?? []) if (type === "passage" && !listed.has(id)) arrived.add(id);
    if (arrived.size && !signal.aborted) onArrival(arrived.size);
    await new Promise((resolve) => setTimeout(resolve, batch ? 1000 : 10_000));
  }
}

export async function searchPage({ query, signal, remember, reload }) {
  if (!site.cameras.some((camera) => camera.recordings)) {
    return [heading("Search"), empty("cameras", "There is nothing to search yet",
      "Vehicles appear here once a camera has been added, or footage has been analysed into this store.",
      may("admin") && link("Add a camera", "#/cameras", { kind: "primary" }))];
  }
  const photo = kept.address === location.hash ? kept.photo : {};
  const missing = (error) => (error.status === 404 ? null : Promise.reject(error));
  const given = query.getAll("passage").map((id) => get(`passages/${encodeURIComponent(id)}`, {}, signal).catch(missing));
  let confirmed = (await Promise.all(given)).filter(Boolean);
  let rejected = query.getAll("rejected");
  const refresh = () => results.refresh();

  const unconfirm = (id) => {
    confirmed = confirmed.filter((each) => each.id !== id);
    refresh();
  };
  const open = opener((id, gone) => (gone ? unconfirm(id) : refresh()));
  function anew() {
    [confirmed, rejected] = [[], []];
    refresh();
  }
  const picker = photoPicker(photo, signal, anew);
  const wording = input("text", { type: "search", value: query.get("text"), placeholder: "white box truck", maxlength: 500, onchange: anew });
  const filters = filterForm("fields", searchFields(query), refresh);
  const traced = make("div", { class: "traced" });

  function startOver() {
    kept.address = null;
    remember("#/search");
    return reload();
  }

  function matchCard(match, index, judged, byWords) {
    const judge = (change) => () => {
      change();
      return refresh();
    };
    const footer = judged && [
      button("Confirm", judge(() => confirmed.push(match)), { kind: "small confirm", sign: "yes", "data-focus": `confirm ${index}` }),
      button("Reject", judge(() => rejected.push(match.id)), { kind: "small", sign: "no", "data-focus": `reject ${index}` }),
    ];
    // Words score about 0.1 at best, which would read as no match at all.
    return card(match, open, { mark: !byWords && likeness(match), footer });
  }

  async function load(loading) {
    const text = photo.file ? "" : wording.value.trim();
    wording.disabled = Boolean(photo.file);
    const ids = confirmed.map(({ id }) => id);
    const narrowed = searchFilters(filters);
    const ranked = Boolean(photo.file || text || ids.length);
    remember(addressOf("#/search", { ...valuesOf(filters), text, passage: ids, rejected }));
    kept = { address: location.hash, photo };
    fill(traced, ids.length > 0 && timeline(confirmed, open, unconfirm, () => filters.elements.reason.value));
    const asked = { ...narrowed, text, image: photo.file, vehicle: photo.vehicle, confirmed: ids, rejected, order: "newest", limit: PAGE_SIZE };
    const search = (cursor) => call("search", { method: "POST", form: { ...asked, cursor }, signal: loading });
    // The feed knows no filter but the camera. Its place is taken first, so that nothing falls between it and the list.
    const follows = !ranked && !pairs({ ...narrowed, camera: "", reason: "" }).length && site.cameras.some(({ state }) => READING.includes(state));
    const feed = follows && await get("events", {}, loading);
    const found = await search();
    picker.mark(found.vehicles);

    const list = make("div", { class: "cards" });
    const cards = ({ matches }) => matches.map((match, index) => matchCard(match, list.children.length + index, ranked, text && !ids.length));
    list.append(...cards(found));
    const arrivals = make("span", {});
    if (feed) {
      const since = { cursor: feed.cursor, camera: narrowed.camera, listed: new Set(found.matches.map(({ id }) => id)) };
      watchArrivals(since, loading, (count) => fill(arrivals, button(`Show ${plural(count, "new passage")}`, refresh, { kind: "small primary" })));
    }
    const isNarrowed = pairs({ ...narrowed, reason: "" }).length > 0;
    return [
      make("header", { class: "results" },
        make("div", {}, make("h2", {}, ranked ? "Matches" : "Latest passages"),
          quiet(ranked ? "Most alike first. Each that you confirm sharpens the search and joins the timeline." : "Open one to see it whole, or to look for it at other cameras.")),
        arrivals,
        rejected.length > 0 && button(`Restore ${rejected.length} rejected`, () => refresh(rejected = []), { kind: "small bare", sign: "undo" })),
      found.warnings.map((warning) => notice(warning)),
      found.matches.length ? list : empty("search", "No passage was found",
        isNarrowed ? "Widen the time, or take a filter off. A vehicle whose colour or type is unknown passes no filter on it." : "No other vehicle has been stored."),
      more(list, found.next_cursor, async (cursor) => {
        const next = await search(cursor);
        return [cards(next), next.next_cursor];
      }),
    ];
  }

  const results = slot(load, signal);
  return [
    heading("Search", "Trace a vehicle across cameras from a picture of it.", button("Start over", startOver, { sign: "undo" })),
    make("div", { class: "columns narrow-left" },
      make("div", { class: "stack" },
        panel("Look for", [picker.element, site.about.text_search && field("Or describe it", wording)]),
        panel("Filters", filters)),
      make("div", { class: "stack" }, traced, results)),
  ];
}
