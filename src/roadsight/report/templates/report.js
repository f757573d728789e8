"use strict";
// Users' text reaches the page through text nodes and attributes only, never as markup.
const { classes, colours, cameras, passages, count } = JSON.parse(
  document.getElementById("content").textContent,
);
const PAGE_SIZE = 64;
const MATCHES = 6;
const SVG_TAGS = new Set(["svg", "g", "image", "polyline", "circle", "rect", "line", "text", "title"]);

const byId = (id) => document.getElementById(id);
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
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

function duration(seconds) {
  const [unit, size] = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]].find(
    ([, size]) => seconds >= size || size === 1,
  );
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}

const dot = (kind) => make("span", { class: "dot", style: `background:${colours[kind]}` });

// ---- Totals and cameras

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
  return make("svg", { class: "view", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Paths at ${camera.id}` },
    make("rect", { ...box, fill: "#2a323d" }),
    camera.still && make("image", { ...box, href: camera.still, preserveAspectRatio: "none", opacity: 0.8 }),
    paths.map(track),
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
    camera.crossings.map(([line, direction, counts]) => row(`${line}, ${direction}`, counts)));
}

function cameraPanel(camera) {
  const facts = `${camera.period} · ${duration(camera.analysed_s)} analysed · ${number(camera.standing)} standing`;
  return make("article", { class: "panel" },
    make("h2", {}, camera.id),
    make("p", { class: "quiet" }, facts),
    make("div", { class: "columns" },
      view(camera, camera.paths, 1.4),
      make("div", {},
        countTable(camera),
        make("p", { class: "quiet" }, camera.lines.length
          ? "A line's arrow points forward."
          : "For counts by direction, draw a line in site.yaml."),
        camera.flows.map(flowChart),
        camera.warnings.length > 0
          && make("ul", { class: "warnings" }, camera.warnings.map((text) => make("li", {}, text))))));
}

// ---- Passages

const describe = (passage) =>
  words([passage.colour[0], passage.body[0] ?? classes[passage.kind]].filter(Boolean).join(" "));

function card(passage, note) {
  return make("button", { class: "card", type: "button", onclick: () => openPassage(passage) },
    passage.shots.length > 0 && make("img", { src: passage.shots[0][0], alt: "", loading: "lazy" }),
    make("b", {}, dot(passage.kind), describe(passage)),
    make("small", {}, cameras[passage.camera].id),
    make("small", {}, passage.time),
    note && make("small", {}, note));
}

function vector(passage) {
  if (!passage.vector) {
    const bytes = atob(passage.look);
    passage.vector = new Int8Array(bytes.length);
    for (let index = 0; index < bytes.length; index++) passage.vector[index] = bytes.charCodeAt(index);
    passage.norm = Math.sqrt(product(passage.vector, passage.vector));
  }
  return passage.vector;
}

function product(first, second) {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += first[index] * second[index];
  return total;
}

function matches(passage) {
  if (!passage.look) return [];
  const ranked = passages
    .filter((other) => other !== passage && other.model === passage.model)
    .map((other) => [product(vector(passage), vector(other)) / (passage.norm * other.norm), other])
    .sort((first, second) => second[0] - first[0]);
  return [["other cameras", false], ["this camera", true]].map(([place, same]) => {
    const best = ranked.filter(([, other]) => (other.camera === passage.camera) === same).slice(0, MATCHES);
    return best.length > 0 && [
      make("h3", {}, `Closest matches at ${place}`),
      make("div", { class: "cards" }, best.map(([cosine, other]) => card(other, `similarity ${cosine.toFixed(2)}`))),
    ];
  });
}

function openPassage(passage) {
  const dialog = byId("passage");
  const camera = cameras[passage.camera];
  const attribute = ([value, confidence]) => (value ? `${words(value)} (${percent(confidence)})` : "unknown");
  const facts = [
    ["Id", passage.id],
    ["Camera", camera.id],
    ["First seen", passage.time],
    ["In view", `${duration(passage.stay)}${passage.moved ? "" : ", standing"}`],
    ["Class", classes[passage.kind]],
    ["Body type", attribute(passage.body)],
    ["Colour", attribute(passage.colour)],
    ...passage.crossed.map(([line, direction, time]) => ["Crossed", `${line}, ${direction}, at ${time}`]),
  ];
  dialog.replaceChildren(make("div", {},
    make("button", { class: "close", type: "button", onclick: () => dialog.close() }, "Close"),
    make("h2", {}, describe(passage)),
    make("div", { class: "shots" }, passage.shots.map(([src, quality]) => make("figure", {},
      make("img", { src, alt: describe(passage) }), `quality ${quality.toFixed(2)}`))),
    make("div", { class: "columns" },
      make("table", { class: "facts" }, facts.map(([name, value]) =>
        make("tr", {}, make("th", { scope: "row" }, name), make("td", {}, value)))),
      view(camera, [[passage.kind, passage.path]], 3)),
    matches(passage)));
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".close").focus();
}

function setUpGallery() {
  const form = byId("filters");
  const valueOf = {
    camera: (passage) => passage.camera,
    kind: (passage) => passage.kind,
    body: (passage) => passage.body[0] ?? "unknown",
    colour: (passage) => passage.colour[0] ?? "unknown",
    moved: (passage) => passage.moved,
  };
  const labelOf = { camera: (index) => cameras[index].id, kind: (kind) => classes[kind], body: words, colour: words };
  for (const [name, label] of Object.entries(labelOf)) {
    const options = [...new Set(passages.map(valueOf[name]))].map((value) => new Option(label(value), value));
    form.elements[name].append(new Option("Any", ""), ...options.sort((a, b) => a.text.localeCompare(b.text)));
  }
  const quality = (passage) => passage.shots[0]?.[1] ?? 0;
  let chosen = [];
  let first = 0;

  function showFrom(start) {
    first = start;
    const page = chosen.slice(first, first + PAGE_SIZE);
    byId("gallery").replaceChildren(...page.map((passage) => card(passage)));
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_SIZE >= chosen.length;
    const cut = count > passages.length
      ? `, among the latest ${number(passages.length)} of ${number(count)}; roadsight search finds the rest` : "";
    byId("shown").textContent = page.length
      ? `${number(first + 1)} to ${number(first + page.length)} of ${number(chosen.length)}${cut}`
      : count ? "No passage passes these filters." : "No vehicle was found.";
  }

  function filter() {
    const wanted = Object.fromEntries(new FormData(form));
    const text = wanted.text.trim().toLowerCase();
    const names = Object.keys(valueOf).filter((name) => wanted[name] !== "");
    chosen = passages.filter((passage) =>
      names.every((name) => String(valueOf[name](passage)) === wanted[name])
      && (passage.id.startsWith(text) || passage.time.includes(text)));
    if (wanted.order === "quality") chosen.sort((a, b) => quality(b) - quality(a));
    showFrom(0);
  }

  const turn = (by) => () => {
    showFrom(first + by);
    byId("passages").scrollIntoView();
  };
  form.oninput = filter;
  form.onsubmit = (event) => event.preventDefault();
  byId("previous").onclick = turn(-PAGE_SIZE);
  byId("next").onclick = turn(PAGE_SIZE);
  byId("passage").onclick = (event) => event.target === event.currentTarget && event.target.close();
  filter();
}

showTotals();
byId("cameras").append(...cameras.map(cameraPanel));
setUpGallery();
