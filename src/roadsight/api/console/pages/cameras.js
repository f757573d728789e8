// Every camera with its health and its latest still, and adding one.
import { post } from "../api.js";
import { duration, make, percent } from "../charts.js";
import { capital, loadCameras, localTime, may, plural, site } from "../site.js";
import { gateShapes, view } from "../view.js";
import { ask, badge, button, empty, field, fill, heading, input, meter, notice, select, slot, toast } from "../widgets.js";

const TONES = { live: "good", connecting: "warn", waiting: "warn", failed: "bad" };
const SETTLING_MS = 3000;
const STEADY_MS = 60_000;
export const KEEP = [["pictures", "Counts, attributes and pictures"], ["attributes", "Counts and attributes"], ["counts", "Counts only"]];

export const stateBadge = ({ state }) => badge(capital(state), TONES[state]);

function cameraCard(camera) {
  const frame = view(camera);
  frame.element.classList.add("small");
  fill(frame.overlay, gateShapes(frame, camera.drawing));
  const { lines, zones } = camera.drawing;
  const drawn = [lines.length && plural(lines.length, "line"), zones.length && plural(zones.length, "zone")].filter(Boolean);
  const seen = camera.end ? `Last seen ${localTime(camera.end, camera.id)}` : camera.recordings ? "Undated footage" : "No footage yet";
  return make("a", { class: "card camera", href: `#/cameras/${encodeURIComponent(camera.id)}`, "data-focus": camera.id },
    make("div", { class: "stage" }, frame.element, camera.keep !== "pictures" && make("span", { class: "no-picture" }, "It keeps no pictures")),
    make("div", { class: "lines" },
      make("div", { class: "row" }, make("b", { class: "grow" }, camera.id), stateBadge(camera)),
      make("span", {}, `${seen} · ${drawn.join(", ") || "no lines"}`),
      camera.analysed_s > 0 && make("div", { class: "row" },
        make("span", { class: "grow" }, `${duration(camera.analysed_s)} analysed`),
        meter(camera.coverage, camera.coverage < 0.9 ? "warn" : "good"), make("span", {}, percent(camera.coverage))),
      camera.problem && notice(camera.problem, "bad")));
}

/** With `known`, it gives that camera a stream, and leaves its other settings. */
export function askCamera(onAdded, known) {
  const zones = ["UTC", ...Intl.supportedValuesOf("timeZone").filter((zone) => zone !== "UTC")];
  const usual = known?.timezone ?? site.cameras.find((camera) => camera.timezone)?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  async function add(values) {
    if (!known && site.cameras.some((camera) => camera.id === values.id.trim())) throw new Error("A camera has that name already.");
    await post("cameras", { id: known?.id, ...values, source: values.source.trim() });
    toast("Connecting to the camera.");
    onAdded();
  }
  ask(known ? "Set the stream" : "Add a camera", [
    !known && field("Name", input("id", { required: true, maxlength: 255 })),
    field("Address of its stream", input("source", { required: true, placeholder: "rtsp://user:password@camera.example/stream" }),
      "RTSP, HLS or RTMP. For files, run roadsight analyze on the server."),
    !known?.recordings && [
      field("Time zone", select("timezone", [...new Set([...zones, usual])], usual)),
      field("What is kept", select("keep", KEEP, known?.keep), "Search needs pictures."),
    ],
  ], known ? "Connect" : "Add camera", add);
}

export function camerasPage({ signal }) {
  const refresh = () => list.refresh();
  const add = (label) => may("admin") && button(label, () => askCamera(refresh), { kind: "primary", sign: "add" });
  let timer;
  signal.addEventListener("abort", () => clearTimeout(timer));

  async function load(loading) {
    clearTimeout(timer);
    await loadCameras(loading);
    const settling = site.cameras.some(({ state, still }) => TONES[state] === "warn" || (state === "live" && !still));
    if (site.cameras.some(({ state }) => TONES[state])) timer = setTimeout(refresh, settling ? SETTLING_MS : STEADY_MS);
    return [
      site.warnings.map((warning) => notice(warning)),
      site.cameras.length ? make("div", { class: "cards large" }, site.cameras.map(cameraCard)) : empty("cameras", "There are no cameras yet",
        may("admin") ? "Add a camera's stream here, or analyse video files into this store with roadsight analyze." : "An admin can add one.",
        add("Add the first camera")),
    ];
  }

  const list = slot(load, signal);
  return [heading("Cameras", "Open one to see its gaps, and to draw where it counts.", add("Add a camera")), list];
}
