// The picture that a search is by: chosen, dropped or pasted, with a box on each vehicle to pick.
import { showBlob } from "../api.js";
import { make } from "../charts.js";
import { site } from "../site.js";
import { button, fill, icon, keepingFocus, quiet, row, toast } from "../widgets.js";

const LEAST_DRAG_PX = 14;

/** `state` holds `file`, `vehicle` and `whole`, the picture before any cut. */
export function photoPicker(state, signal, onPick) {
  const element = make("div", { class: "stack" });
  const chooser = make("input", {
    type: "file", accept: "image/*", class: "unseen", "aria-label": "Picture of the vehicle",
    onchange: () => take(chooser.files[0]),
  });
  let image;
  let boxes;

  function take(file) {
    if (!file) return;
    const limit = site.about.max_upload_mb;
    if (file.size > limit * 1e6) toast(`The picture is over ${limit} MB, the limit. Save a smaller copy.`, "bad");
    else use(file, null);
    chooser.value = "";
  }

  function use(file, whole) {
    Object.assign(state, { file, whole, vehicle: 1 });
    draw();
    onPick();
  }

  async function cut(...shares) {
    const [x, y, width, height] = shares.map((share, index) => Math.round(share * (index % 2 ? image.naturalHeight : image.naturalWidth)));
    const canvas = new OffscreenCanvas(Math.max(width, 1), Math.max(height, 1));
    canvas.getContext("2d").drawImage(image, -x, -y);
    use(await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 }), state.whole ?? state.file);
  }

  function drag(start) {
    const frame = start.currentTarget;
    const { left, top, width, height } = frame.getBoundingClientRect();
    const shares = (event) => [(event.clientX - left) / width, (event.clientY - top) / height].map((each) => Math.min(1, Math.max(0, each)));
    const band = make("div", { class: "band" });
    const dragging = new AbortController();
    let box;
    addEventListener("pointermove", (event) => {
      if (Math.min(Math.abs(event.clientX - start.clientX), Math.abs(event.clientY - start.clientY)) < LEAST_DRAG_PX) return;
      const [[x1, y1], [x2, y2]] = [shares(start), shares(event)];
      box = [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];
      band.style.cssText = placed(box);
      frame.append(band);
    }, dragging);
    addEventListener("pointercancel", () => dragging.abort(band.remove()), dragging);
    addEventListener("pointerup", () => dragging.abort(box && cut(...box)), dragging);
  }

  const placed = (box) => ["left", "top", "width", "height"].map((side, index) => `${side}:${100 * box[index]}%`).join(";");

  function draw() {
    if (!state.file) {
      return fill(element, make("label", { class: "drop" }, chooser, icon("picture"),
        make("b", {}, "Drop a picture here"), make("span", {}, "or paste one, or ", make("u", {}, "choose a file"))));
    }
    image = showBlob(make("img", { alt: "The picture that is searched for", draggable: "false" }), state.file);
    boxes = make("div", { role: "group", "aria-label": "Vehicles in the picture" });
    const frame = make("div", { class: "photo", onpointerdown: drag }, image, boxes);
    image.onload = () => frame.style.setProperty("--aspect", image.naturalWidth / image.naturalHeight);
    image.onerror = () => frame.replaceWith(make("span", { class: "no-picture" }, "This file cannot be shown"));
    return fill(element, make("div", { class: "stage" }, frame),
      quiet("Pick the vehicle, or drag a box around it."),
      row(make("label", { class: "button small" }, chooser, "Another picture"),
        state.whole && button("Whole picture", () => use(state.whole, null), { kind: "small" })));
  }

  async function mark(vehicles) {
    if (!state.file || !(await image.decode().then(() => true, () => false))) return;
    const size = [image.naturalWidth, image.naturalHeight];
    const box = ({ xyxy: [left, top, right, bottom], vehicle_class: kind }, index) => kind && make("button", {
      type: "button", class: "box", "aria-label": `Vehicle ${index + 1}, ${kind}`, "data-focus": index,
      "aria-pressed": String(index + 1 === state.vehicle),
      style: placed([left, top, right - left, bottom - top].map((value, side) => value / size[side % 2])),
      onclick() {
        state.vehicle = index + 1;
        mark(vehicles);
        onPick();
      },
    });
    keepingFocus(boxes, () => fill(boxes, vehicles.map(box)));
  }

  function hover(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  }
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, hover, { signal });
  addEventListener("paste", (event) => take(event.clipboardData.files[0]), { signal });
  draw();
  return { element, mark };
}
