const SAMPLE_JOURNEYS = 3;
const MOST_LABELLED_WAYS = 24;
const MOST_IN_MATRIX = 16;

const passageOf = new Map(journeys ? passages.map((passage) => [passage.id, passage]) : []);
const linkFrom = new Map(journeys?.links.map((link) => [link[0], link]));
const linkTo = new Map(journeys?.links.map((link) => [link[1], link]));

function journeyLinks(id) {
  while (linkTo.has(id)) [id] = linkTo.get(id);
  const links = [];
  for (; linkFrom.has(id); [, id] = linkFrom.get(id)) links.push(linkFrom.get(id));
  return links;
}

const journeyCards = (links) => make("div", { class: "cards" },
  card(passageOf.get(links[0][0]), "first seen"),
  links.map(([, id, seconds, chance]) =>
    card(passageOf.get(id), `+${duration(seconds)}, ${percent(Math.min(chance, 0.99))} sure`)));

function journeyOf(passage) {
  const links = journeyLinks(passage.id);
  return links.length > 0 && [make("h3", {}, "Its journey"), journeyCards(links)];
}

// Cameras stand at their places with north up, or on a ring where one has none.
function journeyMap() {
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

const journeyTable = (label, header, rows) => make("div", { style: "max-height:30rem;overflow:auto" },
  make("table", { "aria-label": label },
    make("tr", {}, header.map((name) => make("th", {}, name))),
    rows.map(([name, ...cells]) => make("tr", {}, make("th", { scope: "row" }, name),
      cells.map((cell) => (cell instanceof Node ? cell : make("td", { style: "white-space:nowrap" }, cell)))))));

function originsAndDestinations() {
  const { cameras: names, ends } = journeys;
  const label = "Origins and destinations";
  if (names.length > MOST_IN_MATRIX) {
    return journeyTable(label, ["", "vehicles"],
      ends.slice(0, 200).map((each) => [`${each.origin} → ${each.destination}`, number(each.vehicles)]));
  }
  const cell = (origin, destination) => {
    const vehicles = ends.find((each) => each.origin === origin && each.destination === destination)?.vehicles ?? 0;
    const shade = `color-mix(in srgb, var(--accent) ${(50 * vehicles) / ends[0].vehicles}%, transparent)`;
    return make("td", { style: `background:${shade}` }, vehicles ? number(vehicles) : "·");
  };
  return journeyTable(label, ["from \\ to", ...names],
    names.map((origin) => [origin, ...names.map((destination) => cell(origin, destination))]));
}

function showJourneys() {
  const worth = (links) => sum(links.map((link) => link[3] ** 4));
  const samples = [...linkFrom.keys()].filter((id) => !linkTo.has(id)).map(journeyLinks)
    .sort((first, second) => worth(second) - worth(first)).slice(0, SAMPLE_JOURNEYS);
  const section = byId("journeys");
  section.hidden = document.querySelector("nav a[href='#journeys']").hidden = false;
  section.append(make("div", {},
    make("h2", {}, "Journeys"),
    make("p", { class: "quiet" },
      `${number(journeys.count)} vehicles were followed between cameras by their look and timing, each step at least ${percent(journeys.least)} sure. `,
      "A missed step cuts a journey in two, so long journeys are undercounted. ",
      journeys.places ? "North is up." : "For a true map, give each camera a location in site.yaml."),
    journeyMap(),
    make("div", { class: "columns" },
      make("div", {}, make("h3", {}, "Travel times"),
        journeyTable("Travel times", ["", "vehicles", "median", "15% to 85%"], journeys.ways.map((way) => [
          `${way.from} → ${way.to}`, number(way.vehicles), duration(way.median_s), `${duration(way.p15_s)} to ${duration(way.p85_s)}`,
        ]))),
      make("div", {}, make("h3", {}, "Commonest routes"),
        journeyTable("Routes", ["", "vehicles", "median"], journeys.routes.map((each) => [
          each.route.join(" → "), number(each.vehicles), duration(each.median_s),
        ])))),
    make("h3", {}, "Origins and destinations: the first and the last camera"),
    originsAndDestinations(),
    samples.map((links, index) => [make("h3", {}, index === 0 && "Some of the longest journeys"), journeyCards(links)])));
}

if (journeys) showJourneys();
