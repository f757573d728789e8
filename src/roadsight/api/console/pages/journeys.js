// Vehicles that several cameras saw: the ways that they went, how long those took, and each journey.
import { addressOf, download, get } from "../api.js";
import { journeyStops } from "../cards.js";
import { duration, journeyMap, make, number } from "../charts.js";
import { cameraOf, capital, chance, localTime, plural, site } from "../site.js";
import { button, empty, field, heading, link, more, notice, panel, quiet, select, slot, table, valuesOf } from "../widgets.js";
import { cameraField, filterForm, periodFields, valueField } from "./filters.js";
import { opener } from "./passage.js";

const PAGE_SIZE = 10;
const MOST_ROWS = 12;
const DAY_MS = 86_400_000;
const SURENESS = ["0.5", "0.6", "0.7", "0.9"].map((share) => [share, `${chance(Number(share))} or more`]);

function map({ travel_times: ways }) {
  const cameras = [...new Set(ways.flatMap((way) => [way.from, way.to]))].sort();
  const located = cameras.map((id) => cameraOf(id)?.drawing.location).filter(Boolean);
  const apart = new Set(located.map(({ lat, lon }) => `${lat} ${lon}`)).size === cameras.length;
  const places = apart ? located.map(({ lat, lon }) =>
    [(((lon - located[0].lon + 540) % 360) - 180) * Math.cos((located[0].lat * Math.PI) / 180), -lat]) : null;
  return panel("Flows between cameras", journeyMap({ cameras, places, ways }),
    quiet(apart ? "North is up." : "For a true map, give each camera its own location."));
}

const summaryPanels = (summary) => [
  summary.travel_times.length > 0 && map(summary),
  make("div", { class: "columns" },
    panel("Travel times", table(["Way", "Vehicles", "Median", "15% to 85%"], summary.travel_times.slice(0, MOST_ROWS).map((way) =>
      [`${way.from} → ${way.to}`, number(way.vehicles), duration(way.median_s), `${duration(way.p15_s)} to ${duration(way.p85_s)}`]), "numbers")),
    panel("Commonest routes", table(["Route", "Vehicles", "Median"], summary.routes.slice(0, MOST_ROWS).map((each) =>
      [each.route.join(" → "), number(each.vehicles), duration(each.median_s)]), "numbers"))),
];

/** The journeys of a time that is too long to add up are still listed. */
const tooLong = (error) => (error.status === 422 ? { problem: error.message } : Promise.reject(error));

function journeyRow(journey, open) {
  return make("div", { class: "journey" },
    make("div", { class: "stack tight" },
      make("b", {}, capital(journey.passages[0].description ?? journey.vehicle_class)),
      quiet(`${duration(Math.round(journey.duration_s))} · ${chance(journey.probability)} sure`),
      link("Trace", addressOf("#/search", { passage: journey.id }), { kind: "small", sign: "search" })),
    journeyStops(journey, open));
}

/** A city's whole history would take long to add up, so a long one opens on its last day. */
function lastDay() {
  const dated = site.cameras.filter((camera) => camera.end).sort((a, b) => Date.parse(b.end) - Date.parse(a.end));
  const endMs = Date.parse(dated[0]?.end);
  const longer = dated.filter((camera) => Date.parse(camera.end) - Date.parse(camera.start) > 2 * DAY_MS);
  return longer.length ? localTime(endMs - DAY_MS, dated[0].id).slice(0, 16).replace(" ", "T") : "";
}

export function journeysPage({ query, signal, remember }) {
  if (!query.size) query.set("since", lastDay());
  const refresh = () => results.refresh();
  const open = opener(refresh);
  const filters = filterForm("toolbar", [
    cameraField(query), valueField("Class", "vehicle_class", query), periodFields(query, true),
    field("Certainty of each step", select("min_probability", SURENESS, query.get("min_probability") ?? "0.6")),
  ], refresh);

  async function load(loading) {
    const asked = valuesOf(filters);
    remember(addressOf("#/journeys", asked));
    const page = (cursor) => get("journeys", { ...asked, limit: PAGE_SIZE, cursor }, loading);
    const [first, summary] = await Promise.all([page(), get("journeys/summary", asked, loading).catch(tooLong)]);
    const warnings = first.warnings.map((warning) => notice(warning));
    if (!first.journeys.length) {
      return [warnings, empty("journeys", "No journey was found",
        "A journey is one vehicle at two or more cameras whose footage is dated and overlaps in time. Try a wider time or a lower certainty.")];
    }
    const rows = ({ journeys }) => journeys.map((journey) => journeyRow(journey, open));
    const list = make("div", {}, rows(first));
    return [
      warnings,
      summary.problem ? notice(summary.problem) : summaryPanels(summary),
      panel(summary.problem ? "Journeys" : plural(summary.journeys, "journey"), [list, more(list, first.next_cursor, async (cursor) => {
        const next = await page(cursor);
        return [rows(next), next.next_cursor];
      })]),
    ];
  }

  function exportAll() {
    const { camera, since, until } = valuesOf(filters);
    return download("export", { query: { table: "journeys", camera, since, until } });
  }

  const results = slot(load, signal);
  return [
    heading("Journeys", "Vehicles followed between cameras by their look and timing. A missed step cuts a journey in two.",
      button("Export CSV", exportAll, { sign: "download", title: "Those of this camera and time, of every class" })),
    filters, results,
  ];
}
