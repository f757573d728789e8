function showTotals() {
  const totals = classes.map((_, kind) => sum(cameras.map((camera) => camera.totals[kind])));
  const tile = (value, ...label) => make("div", { class: "tile" }, make("b", {}, value), label);
  byId("totals").append(
    tile(number(sum(totals)), "moving vehicles"),
    ...classes.map((name, kind) => tile(number(totals[kind]), dot(kind), name)),
    tile(number(sum(cameras.map((camera) => camera.standing))), "standing"),
    tile(duration(sum(cameras.map((camera) => camera.analysed_s))), "analysed"),
  );
}

function view(camera, paths, strokeWidth) {
  const [width, height] = [1000, (1000 * camera.size[1]) / camera.size[0] || 562];
  const box = { width, height };
  const track = ([kind, flat]) => {
    const points = flat.map((value, index) => (index % 2 ? (value * height) / 1000 : value));
    const [cx, cy] = points.slice(-2);
    return make("g", { opacity: paths.length > 100 ? 0.55 : 0.9 },
      make("polyline", { points: points.join(" "), stroke: colours[kind], "stroke-width": strokeWidth }),
      make("circle", { cx, cy, r: 2.5 * strokeWidth, fill: colours[kind] }));
  };
  const line = ({ name, points: [[x1, y1], [x2, y2]] }) => {
    const [dx, dy] = [(x2 - x1) * width, (y2 - y1) * height];
    const [x, y] = [x1 * width + dx / 2, y1 * height + dy / 2];
    const white = { stroke: "#fff", "stroke-width": 2.5 };
    const turn = `translate(${x} ${y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
    return make("g", {},
      make("polyline", { points: [x - dx / 2, y - dy / 2, x + dx / 2, y + dy / 2].join(" "), ...white }),
      make("polyline", { points: "0 0 0 30 -8 20 0 30 8 20", transform: turn, ...white }),
      make("text", { x, y: Math.max(22, y - 12), "font-size": 22, "text-anchor": "middle" }, name));
  };
  const zone = ({ name, points }) => {
    const corners = [...points, points[0]].map(([x, y]) => [x * width, y * height]);
    const [x, y] = middle(points);
    const inside = { x: Math.min(930, Math.max(70, x * width)), y: Math.max(22, y * height) };
    return make("g", {},
      make("polyline", { points: corners.join(" "), stroke: "#fff", "stroke-width": 1.5, "stroke-dasharray": "5 4" }),
      make("text", { ...inside, "font-size": 22, "text-anchor": "middle" }, name));
  };
  return make("svg", { class: "view", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Paths at ${camera.id}` },
    make("rect", { ...box, fill: "#2a323d" }),
    camera.still && make("image", { ...box, href: camera.still, preserveAspectRatio: "none", opacity: 0.8 }),
    paths.map(track),
    camera.zones.map(zone),
    camera.lines.map(line));
}

function flowChart({ bin_s, starts, coverage, counts }) {
  const [left, top, width, height] = [36, 8, 556, 120];
  const most = 2 * Math.ceil(Math.max(1, ...counts.map(sum)) / 2);
  const step = width / starts.length;
  const level = (value) => top + height * (1 - value / most);
  const bar = (bin, index) => {
    const x = left + index * step;
    const covered = coverage[index];
    const said = covered ? `${sum(bin)} vehicles, ${percent(covered)} of the time analysed` : "not analysed";
    return make("g", {},
      make("title", {}, `${starts[index]}: ${said}`),
      covered < 0.98 && make("rect", { class: "uncovered", x, y: top, width: step, height: height * (1 - covered) }),
      bin.map((value, kind) => value > 0 && make("rect", {
        x: x + 0.08 * step, width: 0.84 * step, fill: colours[kind],
        y: level(sum(bin.slice(0, kind + 1))), height: (height * value) / most,
      })));
  };
  const short = (start) => {
    if (start.startsWith("+")) return start.slice(1);
    if (bin_s >= 86400) return start.slice(0, 10);
    return start.slice(bin_s >= 3600 ? 5 : 11, bin_s >= 60 ? 16 : 19);
  };
  const every = Math.ceil(starts.length / 6);
  const partial = coverage.some((covered) => covered < 0.98);
  return [
    make("h3", {}, `Vehicles arriving in each ${duration(bin_s)}`, partial && " (grey: the share not analysed)"),
    make("svg", { class: "flow", viewBox: "0 0 600 148", role: "img", "aria-label": "Flow over time" },
      [0, most / 2, most].map((value) => [
        make("line", { x1: left, x2: left + width, y1: level(value), y2: level(value) }),
        make("text", { x: left - 5, y: level(value) + 4, "text-anchor": "end" }, value),
      ]),
      counts.map(bar),
      starts.map((start, index) => index % every === 0 && index * step < width - 55
        && make("text", { x: left + index * step, y: 144 }, short(start)))),
  ];
}

function countTable(camera) {
  const kinds = [...classes.keys()].filter((kind) => camera.totals[kind]);
  const row = (name, counts) => make("tr", {},
    make("th", { scope: "row" }, name),
    kinds.map((kind) => make("td", {}, number(counts[kind]))),
    make("td", {}, make("b", {}, number(sum(counts)))));
  return make("table", {},
    make("tr", {}, make("th", {}), kinds.map((kind) => make("th", {}, dot(kind), classes[kind])), make("th", {}, "all")),
    row("Moving vehicles", camera.totals),
    camera.series.map(({ label, counts }) => row(label, counts)));
}

function cameraPanel(camera) {
  const facts = `${camera.period} · ${duration(camera.analysed_s)} analysed · ${number(camera.standing)} standing`;
  return make("article", { class: "panel" },
    make("h2", {}, camera.id),
    make("p", { class: "quiet" }, facts),
    make("div", { class: "columns" },
      make("div", {}, view(camera, camera.paths, 1.4), turningDiagram(camera)),
      make("div", {},
        countTable(camera),
        make("p", { class: "quiet" }, camera.lines.length
          ? "A line's arrow points forward."
          : "For counts by direction, draw a line in site.yaml.", " People on foot are not counted."),
        camera.peaks.map((peak) => peak && make("p", {}, peak)),
        camera.flows.map(flowChart),
        camera.speeds && speedChart(camera.speeds),
        camera.warnings.length > 0
          && make("ul", { class: "warnings" }, camera.warnings.map((text) => make("li", {}, text))))));
}

showTotals();
byId("cameras").append(...cameras.map(cameraPanel));
