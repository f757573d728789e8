const SAMPLE_JOURNEYS = 3;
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
    journeyMap(journeys),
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
