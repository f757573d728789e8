// Drawing on a camera's still, by pointer or by keyboard.
import { make } from "../charts.js";
import { may } from "../site.js";
import { gateShapes, groundShape, trail, view } from "../view.js";
import { button, checkbox, fill, iconButton, keepingFocus, quiet, row } from "../widgets.js";

const TOOLS = {
  move: ["Move", "pointer", "Drag a point. By keyboard: Tab to it, then the arrow keys, with Shift for long steps."],
  lines: ["Line", "line", "Drag across the road, or click both ends. By keyboard: the arrow keys and Enter. Its arrow points forward."],
  zones: ["Zone", "zone", "Click each corner, then the first one again. By keyboard: the arrow keys and Enter; Enter twice ends it."],
  ground: ["Ground point", "ground", "Click four or more marks on the road, and give each its place in metres. That gives speeds."],
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [STEP, LONG_STEP, SAME_PLACE] = [0.005, 0.05, 0.012];

const inside = (point) => point.map((share) => Number(Math.min(1, Math.max(0, share)).toFixed(4)));
const isNear = (first, second) => Math.hypot(first[0] - second[0], first[1] - second[1]) < SAME_PLACE;
const stepped = (point, event) => inside(point.map((share, axis) => share + ARROWS[event.key][axis] * (event.shiftKey ? LONG_STEP : STEP)));

function trails(frame, paths) {
  const pointsOf = (flat) => flat.flatMap((x, index) => (index % 2 ? [] : [[x / 1000, flat[index + 1] / 1000]]));
  return make("g", { class: "trails" }, paths.map((path) => trail(frame, pointsOf(path.points), path.vehicle_class)));
}

export function canvas(camera, draft, paths, signal) {
  const frame = view(camera);
  const { overlay } = frame;
  const [shapes, sketch, tools, hint] = [make("g", {}), make("g", { class: "sketch" }), row(), quiet()];
  let [tool, placed, cursor, dragged] = ["move", [], [0.5, 0.5], null];

  function pointAt(event) {
    const { left, top, width, height } = overlay.getBoundingClientRect();
    return inside([(event.clientX - left) / width, (event.clientY - top) / height]);
  }

  function handle(point, label, name, remove) {
    const [cx, cy] = frame.at(point);
    const onkeydown = (event) => {
      if (ARROWS[event.key]) draft.change(() => Object.assign(point, stepped(point, event)), { merge: event.repeat, typed: true });
      else if (event.key === "Delete") remove();
      else return;
      event.preventDefault();
    };
    const onpointerdown = () => { dragged = { point, moved: false }; };
    return make("circle", { class: name.startsWith("ground") ? "handle ground" : "handle", cx, cy, r: 7, tabindex: 0, role: "button", "aria-label": label, "data-focus": name, onkeydown, onpointerdown });
  }

  function handles() {
    const { ground } = draft.drawing;
    return [
      ["lines", "zones"].map((kind) => draft.drawing[kind].map(({ name, points }, index) => points.map((point, corner) =>
        handle(point, `${name}, point ${corner + 1}`, `${kind} ${index} ${corner}`,
          () => (points.length > 3 ? draft.change(() => points.splice(corner, 1)) : draft.remove(kind, index)))))),
      ground.map(({ point }, index) => handle(point, `Ground point ${index + 1}`, `ground ${index}`, () => draft.remove("ground", index))),
    ];
  }

  function draw() {
    keepingFocus(shapes, () => fill(shapes, gateShapes(frame, draft.drawing),
      draft.drawing.ground.map((each, index) => groundShape(frame, each, index)), may("admin") && tool === "move" && handles()));
    const [x, y] = frame.at(cursor);
    fill(sketch, tool !== "move" && [
      make("polyline", { points: [...placed, cursor].map(frame.at).join(" ") }),
      placed.map(frame.at).map(([cx, cy]) => make("circle", { cx, cy, r: 5 })),
      make("path", { d: `M${x - 14} ${y}h28M${x} ${y - 14}v28` }),
    ]);
  }

  function take(name) {
    [tool, placed] = [name, []];
    overlay.classList.toggle("drawing", tool !== "move");
    hint.textContent = TOOLS[tool][2];
    for (const [index, each] of Object.keys(TOOLS).entries()) tools.children[index].ariaPressed = String(each === tool);
    if (tool !== "move") overlay.focus({ preventScroll: true });
    draw();
  }

  function finish() {
    const [kind, points] = [tool, placed];
    take("move");
    draft.addGate(kind, points);
  }

  function place() {
    if (tool === "ground") return draft.change(({ ground }) => ground.push({ point: [...cursor], metres: [null, null] }));
    const repeated = placed.length > 0 && [placed[0], placed.at(-1)].some((point) => isNear(point, cursor));
    if (!repeated) placed.push([...cursor]);
    return (tool === "lines" ? placed.length === 2 : repeated && placed.length > 2) ? finish() : draw();
  }

  function listen() {
    overlay.onpointerdown = (event) => {
      if (event.button !== 0) return;
      overlay.setPointerCapture(event.pointerId);
      cursor = pointAt(event);
      if (tool !== "move") place();
    };
    overlay.onpointermove = (event) => {
      cursor = pointAt(event);
      if (dragged) {
        draft.change(() => Object.assign(dragged.point, cursor), { merge: dragged.moved, typed: true });
        dragged.moved = true;
      } else if (tool !== "move") draw();
    };
    overlay.onlostpointercapture = () => { dragged = null; };
    overlay.onpointerup = () => { if (tool === "lines" && placed.length) place(); };
    overlay.onkeydown = (event) => {
      if (tool === "move") return;
      if (ARROWS[event.key]) draw(cursor = stepped(cursor, event));
      else if (event.key === "Enter" || event.key === " ") place();
      else if (event.key === "Escape") take("move");
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", (event) => {
      if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("input")) draft.undo();
    }, { signal });
    for (const [name, value] of Object.entries({ tabindex: -1, role: "application", "aria-label": "The drawing" })) overlay.setAttribute(name, value);
    fill(tools, Object.entries(TOOLS).map(([name, [label, sign]]) => button(label, () => take(name), { kind: "small tool", sign })),
      iconButton("undo", "Undo", () => draft.undo()));
    take("move");
  }

  const behind = trails(frame, paths);
  overlay.append(behind, shapes, sketch);
  draft.addEventListener("change", draw);
  if (may("admin")) listen();
  draw();
  const onchange = ({ target }) => { behind.style.display = target.checked ? "" : "none"; };
  return make("section", { class: "panel", "aria-label": "Editor" },
    make("header", {}, tools, paths.length > 0 && checkbox("Show recent paths", { checked: true, onchange })),
    make("div", { class: "stage" }, frame.element),
    !camera.still && may("viewer") && quiet("There is no still: this camera has sent no picture yet, keeps none, or its still has expired or showed a vehicle that was erased."),
    hint);
}
