// One passage with all its evidence: as a page, or over the list that it was opened from.
import { addressOf, call, download, get, picture, post } from "../api.js";
import { journeyStops } from "../cards.js";
import { duration, make, percent, words } from "../charts.js";
import { cameraOf, capital, classes, describe, dot, firstSeen, localTime, may, plural, when } from "../site.js";
import { gateShapes, trail, view } from "../view.js";
import {
  ask, badge, button, checkbox, dialog, facts, field, fill, heading, input, keepingFocus, link, meter, notice, panel, quiet,
  select, slot, toast,
} from "../widgets.js";

const stateOf = (wheel) => (wheel.rejected ? "rejected" : wheel.raised ? "raised" : "counted");

function wheelMarks({ wheels, line }) {
  const share = (value) => `${100 * value}%`;
  const counted = wheels.filter((wheel) => !wheel.rejected);
  const [x1, y1, x2, y2] = line ?? [];
  return make("div", { class: "wheels" },
    line && make("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, make("line", { x1, y1, x2, y2 })),
    wheels.map((wheel) => {
      const [left, top, right, bottom] = wheel.xyxy;
      const style = `left:${share(left)};top:${share(top)};width:${share(right - left)};height:${share(bottom - top)}`;
      return make("span", { class: `wheel ${stateOf(wheel)}`, style, title: wheel.rejected ?? stateOf(wheel) },
        make("b", {}, wheel.rejected ? "×" : counted.indexOf(wheel) + 1));
    }));
}

const axlesInWords = ({ count }) => (count === null ? "No axle count" : plural(count, "axle"));

function bestshots(passage) {
  const shots = passage.bestshots;
  if (!shots.length) {
    return panel("Bestshots", quiet(passage.path.length ? "This camera keeps no pictures." : "A user added this vehicle, so it has no pictures."));
  }
  const body = make("div", { class: "stack" });
  function show(shot) {
    const large = picture(shot.image, describe(passage));
    large.onload = () => large.parentNode.style.setProperty("--aspect", large.naturalWidth / large.naturalHeight);
    const said = Object.values(shot.attributes).map((each) => each.value).filter((value) => value && value !== "none");
    const reasons = new Set(shot.wheels.map((wheel) => wheel.rejected).filter(Boolean));
    keepingFocus(body, () => fill(body,
      make("div", { class: "stage" }, make("div", { class: "marked" }, large, shot.image && wheelMarks(shot))),
      make("div", { class: "thumbs" }, shots.map((each, index) => make("button", {
        type: "button", "aria-pressed": String(each === shot), "data-focus": `shot ${index}`, onclick: () => show(each),
      }, make("span", { class: "shot" }, picture(each.image, `Bestshot ${index + 1}`)), axlesInWords(each.axles)))),
      facts([
        ["Taken", `${when(shot.time, shot.time_s, passage.camera)}, quality ${shot.quality.toFixed(2)}`],
        said.length > 0 && ["It alone says", words(said.join(", "))],
        shot.axles.count === null && ["No axle count", capital(shot.axles.reason)],
        reasons.size > 0 && ["Wheels left out", capital([...reasons].join("; "))],
      ]),
      shot.wheels.length > 0 && make("div", { class: "legend" },
        ["counted", "raised", "rejected"].map((state) => make("span", {}, make("i", { class: `ring ${state}` }), capital(state))))));
  }
  show(shots.find((shot) => shot.axles.count !== null && shot.axles.count === passage.axles.count) ?? shots[0]);
  return panel("Bestshots", body, shots.some((shot) => shot.wheels.length) && checkbox("Mark wheels", { class: "marks", checked: true }));
}

function axles({ axles: { count, confidence, raised, reason, fhwa_classes: fhwa }, bestshots: shots }) {
  if (count === null) return panel("Axles", quiet(`No count: ${reason}.`));
  const agreeing = shots.filter((shot) => shot.axles.count === count).length;
  return panel("Axles", make("div", { class: "axles" }, make("b", {}, count), facts([
    ["Confidence", meter(confidence), percent(confidence)],
    ["Seen in", `${agreeing} of ${plural(shots.length, "bestshot")}`],
    raised > 0 && ["Raised", raised],
    fhwa.length > 0 && ["FHWA class", fhwa.join(" or ")],
  ])));
}

function attributes(passage) {
  const all = Object.entries(passage.attributes);
  const unknown = all.filter(([, { value }]) => value === null).map(([name]) => words(name));
  return panel("Vehicle", [
    facts([
      ["Class", dot(passage.vehicle_class), capital(passage.vehicle_class), passage.corrected && badge("corrected", "info")],
      ...all.filter(([, { value }]) => value !== null).map(([name, { value, confidence }]) =>
        [capital(name), make("span", { class: "grow" }, capital(value)), meter(confidence), make("span", { class: "share" }, percent(confidence))]),
      unknown.length > 0 && ["Unknown", make("span", { class: "quiet" }, unknown.join(", "))],
    ]),
    passage.changes.map(({ attribute, before, after, rule }) =>
      notice(`${capital(attribute)} was changed from ${before ?? "unknown"} to ${after ?? "unknown"} by the rule: ${rule}`, "info")),
  ]);
}

function way(passage) {
  const camera = cameraOf(passage.camera);
  const frame = camera && passage.path.length > 0 && view(camera);
  if (frame) {
    const points = passage.path.map(([, left, , right, bottom]) => [(left + right) / 2, bottom]);
    frame.element.classList.add("small", "one");
    fill(frame.overlay, gateShapes(frame, camera.drawing), trail(frame, points, passage.vehicle_class));
  }
  const turn = passage.movement;
  return panel("Path", [frame.element, facts([
    ["In view", `${duration(passage.last_seen_s - passage.first_seen_s)}${passage.moved ? "" : ", standing"}`],
    passage.speed_kmh !== null && ["Speed", `${passage.speed_kmh} km/h`],
    turn && ["Movement", turn.name ?? `Unassigned: ${turn.from ?? "?"} to ${turn.to ?? "?"}`],
    ...passage.crossings.map((each) =>
      ["Crossed", `${each.line}, ${each.direction}, at ${when(each.time, each.time_s, passage.camera).split(" ").at(-1)}`]),
  ])]);
}

export async function correct(json) {
  const made = await post("corrections", json);
  toast(`Correction ${made.number} is made. The Counts page can undo it.`);
}

function changes(passage, onChanged, onGone) {
  const { id } = passage;
  const note = () => field("Reason", input("note", { maxlength: 500 }), "Optional. It is kept in the log.");
  const then = (change, after) => async (values) => {
    await change(values);
    after();
  };
  const holding = (method) => ({ note: reason } = {}) => call(`passages/${id}/hold`, { method, query: { reason } });
  async function erase({ note: reason }) {
    await call(`passages/${id}`, { method: "DELETE", query: { reason } });
    toast("The passage is erased.");
  }
  const options = classes().map((name) => [name, capital(name)]);
  return panel("Change this passage", make("div", { class: "row" },
    button("Correct class", () => ask("Correct the class", [field("Class", select("vehicle_class", options, passage.vehicle_class)), note()],
      "Correct", then((values) => correct({ action: "class", passage: id, ...values }), onChanged))),
    button("Drop", () => ask("Drop this passage", [quiet("It leaves every count, search and export. This can be undone."), note()],
      "Drop", then((values) => correct({ action: "drop", passage: id, ...values }), onGone))),
    passage.hold
      ? button("Release hold", then(holding("DELETE"), onChanged))
      : button("Hold", () => ask("Hold this passage", [quiet("It is kept past every retention, and cannot be erased."), note()],
        "Hold", then(holding("PUT"), onChanged))),
    button("Erase", () => ask("Erase this passage",
      [notice("Its pictures, descriptors and links are deleted for good, and so is a still of the camera that shows it. Counts and video files stay as they are."), note()],
      "Erase for good", then(erase, onGone), "danger"), { kind: "warning", sign: "bin" })));
}

function passageView(passage, open, onChanged, onGone) {
  const { id, hold } = passage;
  return make("div", { class: "passage" },
    heading(describe(passage), `${passage.camera} · ${firstSeen(passage)} · ${id}`,
      !passage.final && badge("still in view", "good"),
      passage.bestshots.length > 0 && button("Evidence", () => download(`passages/${id}/evidence`), { sign: "download" }),
      passage.searchable && link("Find this vehicle", addressOf("#/search", { passage: id }), { kind: "primary", sign: "search" })),
    hold && notice(`Held by ${hold.author} since ${localTime(hold.made_at)}${hold.note ? `: ${hold.note}` : "."}`, "info"),
    make("div", { class: "columns wide-left" },
      make("div", { class: "stack" }, bestshots(passage),
        panel("Journey", passage.journey ? journeyStops(passage.journey, open, id) : quiet("It is linked to no passage at another camera."))),
      make("div", { class: "stack" }, axles(passage), attributes(passage), way(passage), may("admin") && changes(passage, onChanged, onGone))));
}

export async function passagePage({ signal, reload }, id) {
  const passage = await get(`passages/${encodeURIComponent(id)}`, {}, signal);
  return passageView(passage, null, reload, () => location.replace("#/search"));
}

/** Gives a function that opens a passage. `onChange` is told the id of one that was changed, and whether it is gone. */
export const opener = (onChange) => (first) => {
  let id = first;
  function open(other) {
    id = other;
    content.refresh();
  }
  const changed = (gone) => () => {
    if (gone) sheet.close();
    else content.refresh();
    onChange(id, gone);
  };
  const content = slot(async (signal) => passageView(await get(`passages/${id}`, {}, signal), open, changed(false), changed(true)));
  const sheet = dialog("Passage", content, "sheet");
};
