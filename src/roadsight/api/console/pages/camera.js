// One camera: the editor of its drawing, its health, and its clock.
import { addressOf, call, cameraPath, get, post } from "../api.js";
import { duration, make, percent } from "../charts.js";
import { cameraOf, capital, localTime, may, when } from "../site.js";
import {
  ask, button, empty, facts, field, fill, heading, input, link, notice, panel, quiet, row, table, toast,
} from "../widgets.js";
import { askCamera, KEEP, stateBadge } from "./cameras.js";
import { canvas } from "./canvas.js";
import { Draft } from "./draft.js";
import { correct } from "./passage.js";
import { shapeLists } from "./shapes.js";

function health(camera, reload) {
  const { id } = camera;
  function askClock() {
    const control = camera.start
      ? field("Add to its clock", input("shift", { required: true, placeholder: "-90s" }), "Such as 2m, -90s or 1h. It moves all its dated footage.")
      : field("Its footage begins at", input("start", { type: "datetime-local", step: 1, required: true }), `In ${camera.timezone}.`);
    ask("Correct the clock", control, "Correct", (values) =>
      correct({ action: camera.start ? "clock" : "start", camera: id, ...values }).then(reload));
  }
  const stop = () => ask("Stop reading this camera", quiet("What is stored of it stays."), "Stop", async () => {
    await call(cameraPath(id), { method: "DELETE" });
    location.assign("#/cameras");
  }, "danger");
  return panel("Health", [
    camera.problem && notice(camera.problem, "bad"),
    facts([
      ["State", stateBadge(camera)],
      camera.source && ["Source", camera.source],
      camera.start && ["First seen", localTime(camera.start, id)],
      camera.end && ["Last seen", localTime(camera.end, id)],
      camera.timezone && ["Time zone", camera.timezone],
      ["Analysed", `${duration(camera.analysed_s)}, ${percent(camera.coverage)} of its time`],
      camera.thinned_s > 0 && ["Thinned", `${duration(camera.thinned_s)} at a lower rate, to keep up`],
      ["Keeps", new Map(KEEP).get(camera.keep)],
      camera.size && ["Picture", camera.size.join(" × ")],
      camera.clock_shifts_s.length > 0 && ["Clock corrected by", camera.clock_shifts_s.map((shift) => `${shift} s`).join(", ")],
    ]),
    may("admin") && row(
      camera.recordings > 0 && button(camera.start ? "Correct the clock" : "Give it a date", askClock, { kind: "small" }),
      button("Set the stream", () => askCamera(reload, camera), { kind: "small" }),
      camera.state !== "recorded" && button("Stop reading", stop, { kind: "small warning" })),
  ]);
}

const gaps = (camera) => panel("Gaps in coverage", camera.gaps.length
  ? table(["From", "For", "Why"], camera.gaps.toReversed().map((gap) => [when(gap.start, gap.start_s, camera.id), duration(gap.length_s), capital(gap.reason)]))
  : quiet(camera.analysed_s ? "None: all its footage was analysed." : "It has no footage yet."));

export async function cameraPage({ signal, guard, reload }, id) {
  const camera = cameraOf(id);
  if (!camera) return empty("cameras", "There is no such camera", "It may have been removed.", link("Go to Cameras", "#/cameras"));
  const { paths } = may("viewer") ? await get(cameraPath(id, "/paths"), {}, signal) : { paths: [] };
  const draft = new Draft(camera.drawing);
  const problem = make("div", { class: "problem" });
  guard(() => draft.changed);

  async function save() {
    fill(problem);
    try {
      await call(cameraPath(id, "/drawing"), { method: "PUT", json: draft.checked() });
    } catch (error) {
      return fill(problem, notice(`Not saved. ${error.message}`, "bad"));
    }
    draft.markSaved();
    return toast("Saved. Every stored vehicle was counted again.");
  }

  async function suggest() {
    const { movements, zones } = await post(cameraPath(id, "/proposal"), { ...draft.checked(), ground: [] });
    if (movements.length <= draft.drawing.movements.length) throw new Error("No other movement is common. Draw a line or zone on each arm first.");
    draft.change((drawing) => Object.assign(drawing, { movements, zones }));
  }

  const saving = button("Save and recount", save, { kind: "primary", sign: "yes", disabled: true });
  draft.addEventListener("change", () => { saving.disabled = !draft.changed; });
  return [
    heading(id, may("admin") ? "Draw lines where vehicles are large and seldom hidden. Saving counts all stored footage again." : "Only an admin can change the drawing.",
      camera.analysed_s > 0 && link("See counts", addressOf("#/counts", { camera: id }), { sign: "counts" }), may("admin") && saving),
    problem,
    make("div", { class: "columns narrow-right" },
      make("div", { class: "stack" }, canvas(camera, draft, paths, signal), make("div", { class: "columns" }, health(camera, reload), gaps(camera))),
      shapeLists(draft, suggest)),
  ];
}
