// Checking one bin: the vehicles that it counted, its clip, and corrections to it.
import { blobOf, get } from "../api.js";
import { card } from "../cards.js";
import { duration, make, sum } from "../charts.js";
import { capital, classes, dot, may, plural, when } from "../site.js";
import { ask, busy, button, dialog, field, iconButton, input, notice, panel, quiet, select } from "../widgets.js";
import { binTime } from "./flow.js";
import { correct, opener } from "./passage.js";

const LONGEST_CLIP_S = 900;

const classOptions = () => classes().map((name) => [name, capital(name)]);

function addMissed(camera, bin, targets, preferred, onChange) {
  async function add({ target, after_s: after, ...values }) {
    const { kind, name, origin } = targets[target];
    const time = bin.start ? new Date(Date.parse(bin.start) + 1000 * after).toISOString() : String(bin.start_s + Number(after));
    await correct({ action: "add", camera, time, ...(kind === "line" ? { line: name, direction: origin } : { movement: name }), ...values });
    onChange();
  }
  ask("Add a missed vehicle", [
    field("Counts on", select("target", targets.map(({ label }, index) => [index, label]), Math.max(0, targets.indexOf(preferred)))),
    field("Class", select("vehicle_class", classOptions())),
    field("Seconds into the bin", input("after_s", { type: "number", min: 0, max: bin.length_s - 0.001, step: "any", value: 0, required: true })),
    field("Reason", input("note", { maxlength: 500 }), "Optional. It is kept in the log."),
  ], "Add", add);
}

async function watch(query) {
  const src = URL.createObjectURL(await blobOf("counts/clip", { query }));
  dialog("The bin, with its running counts", make("video", { src, controls: true, autoplay: true }), "sheet")
    .addEventListener("close", () => URL.revokeObjectURL(src));
}

/** `shown` are the series that the chart adds up. */
export async function binPanel({ chart, index, length, shown, onChange }, signal) {
  const bin = chart.bins[index];
  const query = { camera: chart.camera, start: bin.start ?? bin.start_s, bin: length };
  const { passages, complete } = await get("counts/bin", query, signal);
  const isShown = (event) => shown.some((series) => series.kind === event.kind && series.label === event.label);
  const eventOf = (passage) => passage.events.find(isShown);
  const counted = passages.filter(eventOf).sort((a, b) => Date.parse(eventOf(a).time) - Date.parse(eventOf(b).time) || eventOf(a).time_s - eventOf(b).time_s);
  const open = opener(onChange);

  function controls({ id, vehicle_class: now }) {
    const change = (json) => correct({ passage: id, ...json }).then(onChange);
    const onchange = () => busy(choice, () => change({ action: "class", vehicle_class: choice.value }).catch((error) => {
      choice.value = now;
      throw error;
    }));
    const choice = select("class", classOptions(), now, { "aria-label": "Class", "data-focus": `class ${id}`, onchange });
    return [choice, iconButton("bin", "Drop from the counts", () => change({ action: "drop" }))];
  }

  function countedCard(passage) {
    const { time, time_s: seconds } = eventOf(passage);
    return card(passage, open, {
      mark: make("span", { class: "chance" }, dot(passage.vehicle_class), capital(passage.vehicle_class)),
      time: `Counted at ${when(time, seconds, passage.camera).split(" ").at(-1)}`,
      footer: may("admin") && controls(passage),
    });
  }

  const total = sum(shown.map((series) => sum(series.counts[index])));
  const targets = chart.series.filter((series) => series.name);
  const [{ kind, name }] = shown;
  const named = shown.every((series) => series.name === name) && { [kind === "line" ? "line" : "movement"]: name };
  return panel(`${binTime(bin)}, for ${duration(bin.length_s)}`, [
    !complete && notice("Only the first 1,000 vehicles are listed. Take shorter bins."),
    quiet(counted.length ? `${plural(counted.length, "vehicle")} in this bin.` : "No stored vehicle counts in this bin.",
      complete && total > counted.length && ` It counts ${total}: the rest crossed again, were erased or have expired.`),
    make("div", { class: "cards small" }, counted.map(countedCard)),
  ],
  bin.length_s <= LONGEST_CLIP_S && button("Watch", () => watch({ ...query, ...named }), { kind: "small", sign: "play" }),
  may("admin") && targets.length > 0
    && button("Add a missed vehicle", () => addMissed(chart.camera, bin, targets, shown[0], onChange), { kind: "small", sign: "add" }));
}
