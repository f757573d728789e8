// A camera's still, with paths and a drawing over it. The overlay is 1,000 units wide.
import { picture } from "./api.js";
import { make, middle } from "./charts.js";
import { colourOf } from "./site.js";

const WIDTH = 1000;

export function view(camera) {
  const [across, down] = camera.size ?? [16, 9];
  const height = (WIDTH * down) / across;
  const overlay = make("svg", { viewBox: `0 0 ${WIDTH} ${height}` });
  const element = make("div", { class: "view", style: `--aspect:${across / down}` },
    camera.still && picture(camera.still, `The view of ${camera.id}`), overlay);
  return { element, overlay, height, at: ([x, y]) => [x * WIDTH, y * height] };
}

/** `points` are fractions of the picture. It ends in a dot. */
export function trail({ at }, points, vehicleClass) {
  const [cx, cy] = at(points.at(-1));
  return make("g", { class: "trail", style: `color:${colourOf(vehicleClass)}` },
    make("polyline", { points: points.map(at).join(" ") }), make("circle", { cx, cy, r: 3 }));
}

/** `side` runs from -1, left of the point, to 1. It keeps inside the picture. */
function label({ height }, [x, y], text, side = 0) {
  const anchor = x < 60 || (side > 0.5 && x < WIDTH - 150) ? "start" : x > WIDTH - 60 || side < -0.5 ? "end" : "middle";
  return make("text", { x, y: Math.min(height - 8, Math.max(20, y)), "text-anchor": anchor }, text);
}

/** Its arrow points forward. */
export function lineShape(frame, { name, points }) {
  const [[x1, y1], [x2, y2]] = points.map(frame.at);
  const [x, y, angle] = [(x1 + x2) / 2, (y1 + y2) / 2, Math.atan2(y2 - y1, x2 - x1)];
  return make("g", { class: "line" },
    make("line", { x1, y1, x2, y2 }),
    make("path", { d: "M0 0V28M-8 19 0 28 8 19", transform: `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})` }),
    label(frame, [x + Math.sin(angle) * 16, y + 6 - Math.cos(angle) * 24], name, Math.sin(angle)));
}

export const zoneShape = (frame, { name, points }) => make("g", { class: "zone" },
  make("polygon", { points: points.map(frame.at).join(" ") }), label(frame, frame.at(middle(points)), name));

export function groundShape(frame, { point }, index) {
  const [x, y] = frame.at(point);
  return make("g", { class: "ground" }, make("circle", { cx: x, cy: y, r: 5 }), label(frame, [x, y - 14], index + 1));
}

export const gateShapes = (frame, { lines, zones }) =>
  [zones.map((zone) => zoneShape(frame, zone)), lines.map((line) => lineShape(frame, line))];
