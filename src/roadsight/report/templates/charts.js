// What the report and the console both draw. Users' text reaches the page through text nodes and attributes only,
// never as markup.
const SVG_TAGS = new Set(["svg", "g", "image", "polyline", "polygon", "path", "circle", "ellipse", "rect", "line", "text", "title"]);
const MOST_LABELLED_WAYS = 24;

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const number = (value) => value.toLocaleString("en");
const words = (name) => name.replaceAll("_", " ");
const percent = (share) => `${Math.round(100 * share)}%`;

function make(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    // The console's policy allows no style attribute.
    else if (name === "style") node.style.cssText = value;
    else if (value !== false && value !== null && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function duration(seconds) {
  const [unit, size] = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]].find(
    ([, size]) => seconds >= size || size === 1,
  );
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}

const middle = (points) => [0, 1].map((axis) => sum(points.map((point) => point[axis])) / points.length);

// The arms stand around a circle, in the order and roughly the directions of the picture.
function turningDiagram(camera) {
  const turns = camera.series.filter((each) => each.kind === "turn" && each.name);
  const used = new Set(turns.flatMap((each) => [each.origin, each.destination]));
  const gates = [...camera.lines, ...camera.zones].filter((gate) => used.has(gate.name));
  if (!gates.length) return [];
  const [cx, cy] = middle(gates.map((gate) => middle(gate.points)));
  const bearing = ({ points }) => Math.atan2(middle(points)[1] - cy, middle(points)[0] - cx);
  gates.sort((first, second) => bearing(first) - bearing(second));
  const spacing = (2 * Math.PI) / gates.length;
  const turned = sum(gates.map((gate, index) => bearing(gate) - index * spacing)) / gates.length;
  const angles = new Map(gates.map((gate, index) => [gate.name, turned + index * spacing]));
  const at = (angle, radius) => [300 + radius * Math.cos(angle), 200 + radius * Math.sin(angle)];
  const volume = (list) => sum(list.map((each) => sum(each.counts)));
  const drawn = turns.filter((turn) => angles.has(turn.origin) && angles.has(turn.destination) && volume([turn]));
  const most = Math.max(...drawn.map((turn) => volume([turn])));
  const arm = (name) => gates.findIndex((gate) => gate.name === name);
  const arrow = (turn) => {
    const steps = (arm(turn.destination) - arm(turn.origin) + gates.length) % gates.length;
    const spread = (0.42 * spacing) / gates.length;
    const lane = spread * (0.6 + (steps ? gates.length - steps : 0)) * Math.min(1, gates.length / 4);
    const [from, to] = [angles.get(turn.origin) + lane, angles.get(turn.destination) - lane];
    const width = 1.5 + (9 * volume([turn])) / most;
    const colour = `hsl(${210 + (360 * arm(turn.origin)) / gates.length} 60% 52%)`;
    const head = [at(to, 140), at(to - (4 + width / 2) / 125, 125), at(to + (4 + width / 2) / 125, 125)];
    const [x, y] = at(from, 141);
    return make("g", {},
      make("title", {}, `${turn.label}: ${number(volume([turn]))}`),
      make("path", {
        d: `M${at(from, 128)} C${at(from, 55)} ${at(to, 55)} ${at(to, 126)}`,
        fill: "none", stroke: colour, "stroke-width": width, opacity: 0.85,
      }),
      make("path", { d: `M${head.join(" ")}Z`, fill: colour }),
      make("text", { x, y: y + 4, class: "volume", "text-anchor": "middle" }, number(volume([turn]))));
  };
  const title = ({ name }) => {
    const [x, y] = at(angles.get(name), 176);
    const anchor = x > 340 ? "start" : x < 260 ? "end" : "middle";
    const [entering, leaving] = ["origin", "destination"].map((end) => volume(turns.filter((turn) => turn[end] === name)));
    const unassigned = volume(camera.series.filter((each) =>
      each.kind === "turn" && !each.name && [each.origin, each.destination].includes(name)));
    const rest = unassigned ? `${number(unassigned)} unassigned` : "";
    return [
      make("text", { x, y: y - 3, class: "volume", "text-anchor": anchor }, name),
      make("text", { x, y: y + 11, "text-anchor": anchor }, `${number(entering)} in, ${number(leaving)} out`),
      make("text", { x, y: y + 23, "text-anchor": anchor }, rest),
    ];
  };
  return [
    make("h3", {}, "Turning movements"),
    make("svg", { class: "flow", viewBox: "0 0 600 410", role: "img", "aria-label": "Turning diagram" },
      drawn.map(arrow), gates.map(title)),
  ];
}

function speedChart({ step, counts, mean_kmh, median_kmh, p85_kmh }) {
  const most = Math.max(...counts);
  const width = 556 / Math.max(counts.length, 12);
  const every = Math.ceil(counts.length / 14);
  const bar = (count, index) => make("g", {},
    make("title", {}, `${index * step} to ${(index + 1) * step} km/h: ${number(count)} vehicles`),
    make("rect", { x: 36 + index * width, y: 108 - (100 * count) / most, width: width - 2, height: (100 * count) / most, fill: "var(--accent)", opacity: 0.75 }),
    index % every === 0 && make("text", { x: 36 + index * width, y: 124, "text-anchor": "middle" }, index * step));
  return [
    make("h3", {}, `Speed in km/h: mean ${mean_kmh}, median ${median_kmh}, 85th percentile ${p85_kmh}`),
    make("svg", { class: "flow", viewBox: "0 0 600 128", role: "img", "aria-label": "Speed histogram" },
      make("line", { x1: 36, x2: 592, y1: 108, y2: 108 }),
      make("text", { x: 31, y: 16, "text-anchor": "end" }, most),
      counts.map(bar)),
  ];
}

// Cameras stand at their places with north up, or on a ring where one has none.
function journeyMap(journeys) {
  const names = journeys.cameras;
  const ring = names.map((_, index) => (2 * Math.PI * index) / names.length);
  const places = journeys.places ?? ring.map((angle) => [-2 * Math.cos(angle), -Math.sin(angle)]);
  const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]));
  const [wide, tall] = [xs, ys].map((values) => Math.max(...values) - Math.min(...values));
  const scale = Math.min(1060 / wide, 420 / tall);
  const height = tall * scale + 200;
  const at = new Map(names.map((name, index) => [name, [
    600 + (xs[index] - Math.min(...xs) - wide / 2) * scale,
    100 + (ys[index] - Math.min(...ys)) * scale,
  ]]));
  const most = journeys.ways[0].vehicles;
  const arrow = (way, rank) => {
    const [[x1, y1], [x2, y2]] = [at.get(way.from), at.get(way.to)];
    const length = Math.hypot(x2 - x1, y2 - y1);
    const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
    const point = (along, aside) => [x1 + dx * along - dy * aside, y1 + dy * along + dx * aside];
    const [width, bend] = [1.2 + (7 * way.vehicles) / most, Math.min(30 + length / 8, 100)];
    const [control, end] = [point(length / 2, bend), point(length - Math.min(16, length / 4), 12)];
    const angle = (Math.atan2(end[1] - control[1], end[0] - control[0]) * 180) / Math.PI;
    const [x, y] = point(length / 2, bend / 2 + 24 + 10 * Math.abs(dy));
    const head = 4 + width / 2;
    return make("g", {},
      make("title", {}, `${way.from} to ${way.to}: ${number(way.vehicles)} vehicles, median ${duration(way.median_s)}`),
      make("path", {
        d: `M${point(Math.min(8, length / 4), 10)} Q${control} ${end}`,
        fill: "none", stroke: "var(--accent)", "stroke-width": width, opacity: 0.65,
      }),
      make("path", { d: `M${1.3 * head} 0 0 ${head} 0 ${-head}Z`, transform: `translate(${end}) rotate(${angle})`, fill: "var(--accent)" }),
      rank < MOST_LABELLED_WAYS && way.vehicles >= most / 10 && [
        make("text", { x, y: y - 1, class: "volume", "text-anchor": "middle" }, number(way.vehicles)),
        make("text", { x, y: y + 11, "text-anchor": "middle" }, duration(way.median_s)),
      ]);
  };
  const taken = [];
  const mark = (name) => {
    const [cx, cy] = at.get(name);
    const half = 3.8 * name.length;
    const x = Math.min(Math.max(cx, half), 1200 - half);
    const clear = (y) => taken.every(([tx, ty, reach]) => Math.abs(ty - y) > 13 || Math.abs(tx - x) > reach + half + 6);
    const y = [cy - 62, cy + 72, cy - 78, cy + 88].find(clear) ?? cy - 62;
    taken.push([x, y, half]);
    return [
      make("line", { x1: cx, x2: cx, y1: cy, y2: y < cy ? y + 4 : y - 12 }),
      make("circle", { cx, cy, r: 6, fill: "var(--ink)" }),
      make("text", { x, y, class: "volume", "text-anchor": "middle" }, name),
    ];
  };
  return make("svg", { class: "flow", viewBox: `0 0 1200 ${height}`, role: "img", "aria-label": "Map of journeys" },
    names.map(mark), journeys.ways.map(arrow));
}

export { duration, journeyMap, make, middle, number, percent, speedChart, sum, turningDiagram, words };
