// One camera's counts: totals, the chart, turning movements, speeds, corrections and export.
import { addressOf, call, download, get } from "../api.js";
import { duration, make, number, percent, speedChart, sum, turningDiagram } from "../charts.js";
import { cameraOf, capital, classes, dot, localTime, may, site } from "../site.js";
import {
  ask, badge, button, empty, field, fill, heading, link, panel, quiet, select, slot, table, tile, toast, valuesOf,
} from "../widgets.js";
import { binPanel } from "./bin.js";
import { cameraField, filterForm, periodFields } from "./filters.js";
import { binTime, flowChart } from "./flow.js";

const LENGTHS_S = [5, 15, 60, 300, 900, 3600, 86_400, 604_800];
const MOST_BINS = 100;
const MOST_CORRECTIONS = 20;
const HEAVY = ["bus", "truck"];
const FORMATS = [["xlsx", "Excel workbook"], ["csv", "CSV"], ["parquet", "Parquet"]];

const added = (rows) => classes().map((_, kind) => sum(rows.map((counts) => counts[kind])));
const lengths = () => LENGTHS_S.filter((seconds) => seconds >= 60 || may("viewer"));

function fittingLength(camera, { since, until }) {
  const wall = (time) => Date.parse(`${time.replace(" ", "T")}Z`) / 1000;
  const spanS = camera.start
    ? wall(until || localTime(camera.end, camera.id)) - wall(since || localTime(camera.start, camera.id))
    : (until || camera.analysed_s / (camera.coverage || 1)) - since;
  // Studies are made in quarter-hours.
  const least = spanS >= 7200 ? 900 : spanS >= 600 ? 60 : 0;
  return lengths().find((seconds) => seconds >= least && spanS / seconds <= MOST_BINS) ?? LENGTHS_S.at(-1);
}

/** What the chart can show: a label, and the series that add up to it. */
function choices({ series }) {
  const lines = Map.groupBy(series.filter(({ kind }) => kind === "line"), ({ name }) => name);
  return [
    ...[...lines].flatMap(([name, ways]) => [[`${name}, both ways`, ways], ...ways.map((way) => [way.label, [way]])]),
    ...series.filter(({ kind }) => kind === "turn").map((turn) => [turn.label, [turn]]),
    ["All moving vehicles", series.filter(({ kind }) => kind === "vehicle")],
  ];
}

function tiles(chart, [label, shown], counts) {
  const totals = added(counts);
  const heavy = sum(HEAVY.map((name) => totals[classes().indexOf(name)]));
  const analysedS = sum(chart.bins.map((bin) => bin.coverage * bin.length_s));
  const spanS = sum(chart.bins.map((bin) => bin.length_s));
  const busiest = counts.map(sum).reduce((best, count, index, all) => (count > all[best] ? index : best), 0);
  const line = shown[0].kind === "line" ? shown[0].name : null;
  const [peak] = chart.peaks.filter((each) => each.line === line).sort((a, b) => b.volume - a.volume);
  return make("div", { class: "tiles" },
    tile("Counted", number(sum(totals)), label),
    tile("Buses and trucks", sum(totals) ? percent(heavy / sum(totals)) : "–", `${number(heavy)} of them`),
    peak
      ? tile(line ? "Peak hour, both ways" : "Junction's peak hour", number(peak.volume), `from ${binTime(peak).slice(5, 16)} · factor ${peak.peak_hour_factor}`)
      : tile("Busiest bin", number(sum(counts[busiest])), binTime(chart.bins[busiest])),
    chart.speeds && tile("85th percentile", `${chart.speeds.p85_kmh} km/h`, `all vehicles · median ${chart.speeds.median_kmh}`),
    tile("Coverage", percent(analysedS / spanS), `${duration(analysedS)} of ${duration(spanS)} analysed`));
}

function totalsPanel(totals) {
  const kinds = [...classes().keys()].filter((kind) => totals.some(({ counts }) => counts[kind]));
  return panel("Totals", table(
    ["", ...kinds.map((kind) => [dot(classes()[kind]), capital(classes()[kind])]), "All"],
    totals.map(({ kind, label, counts }) =>
      [kind === "vehicle" ? "All moving vehicles" : label, ...kinds.map((each) => number(counts[each])), make("b", {}, number(sum(counts)))]),
    "numbers"));
}

function correctionsPanel({ corrections }, onChange) {
  async function undo(entry) {
    await call(`corrections/${entry.number}`, { method: "DELETE" });
    toast(`Correction ${entry.number} is undone.`);
    onChange();
  }
  const state = (entry) => (entry.state !== "standing" ? badge(entry.state)
    : may("admin") && button("Undo", () => undo(entry), { kind: "small", "aria-label": `Undo correction ${entry.number}` }));
  return corrections.length > 0 && panel("Corrections", table(["No.", "Made", "By", "Change", "Reason", ""],
    corrections.slice(-MOST_CORRECTIONS).reverse().map((entry) =>
      [entry.number, localTime(entry.made_at), entry.author, `${capital(entry.action)}: ${entry.summary}`, entry.note, state(entry)])),
  corrections.length > MOST_CORRECTIONS && quiet(`The latest ${MOST_CORRECTIONS}. The export has them all.`));
}

function askExport(query) {
  const tables = ["counts", "movements", "speeds", "gaps", ...(may("viewer") ? ["crossings", "passages", "corrections"] : [])];
  const which = select("table", tables.map((name) => [name, capital(name)]), "counts", { disabled: true });
  const format = select("format", FORMATS, "xlsx", { onchange: () => { which.disabled = format.value === "xlsx"; } });
  ask("Export", [
    quiet(`${query.camera}, in the bins and the time that are on the page.`),
    field("Format", format),
    field("Table", which, "A workbook holds counts, movements, speeds and gaps together."),
  ], "Download", (values) => download("export", { query: { ...query, ...values } }));
}

export function countsPage({ query, signal, remember }) {
  const counted = site.cameras.filter((each) => each.analysed_s);
  if (!counted.length) {
    return [heading("Counts"), empty("counts", "Nothing has been counted yet",
      "Counts appear once a camera has been added, or footage has been analysed into this store.", link("Go to Cameras", "#/cameras"))];
  }
  const camera = cameraOf(query.get("camera")) ?? counted[0];
  query.set("camera", camera.id);
  const editor = `#/cameras/${encodeURIComponent(camera.id)}`;
  const refresh = () => results.refresh();
  let [wanted, chosen] = [query.get("show"), null];
  const options = [["", "Automatic"], ...lengths().map((seconds) => [`${seconds}s`, duration(seconds)])];
  const filters = filterForm("toolbar", [
    cameraField(query, []), field("Bins", select("bin", options, query.get("bin"))), periodFields(query, Boolean(camera.start)),
  ], ({ target }) => {
    chosen = null;
    if (target.name === "camera") location.assign(addressOf("#/counts", { camera: target.value }));
    else refresh();
  });

  function asked() {
    const values = valuesOf(filters);
    return { ...values, bin: values.bin || `${fittingLength(camera, values)}s` };
  }

  function chartPanels(chart, loading) {
    const all = choices(chart);
    const choice = all.find(([label]) => label === wanted) ?? all[0];
    const counts = chart.bins.map((_, index) => added(choice[1].map((series) => series.counts[index])));
    const checking = make("div", { class: "checking" });
    function check(index) {
      chosen = binTime(chart.bins[index]);
      const details = { chart, index, length: asked().bin, shown: choice[1], onChange: refresh };
      if (may("viewer")) fill(checking, slot((own) => binPanel(details, own), loading));
    }
    const index = chart.bins.findIndex((bin) => binTime(bin) === chosen);
    if (index >= 0) check(index);
    const onchange = ({ target }) => refresh(wanted = target.value);
    const totals = chart.series.map((series) => ({ ...series, counts: added(series.counts) }));
    const turning = turningDiagram({ ...camera.drawing, series: totals });
    const speeds = chart.speeds && speedChart({ ...chart.speeds, step: chart.speeds.step_kmh });
    return [
      tiles(chart, choice, counts),
      panel(`Vehicles in each ${duration(parseInt(asked().bin))}${chart.bins[0].start ? "" : " of undated footage"}`,
        flowChart(chart.bins, counts, index, check),
        may("viewer") && quiet("Pick a bar to check it."),
        select("show", all.map(([label]) => label), choice[0], { "aria-label": "What the chart shows", "data-focus": "show", onchange })),
      checking,
      make("div", { class: "columns" },
        totalsPanel(totals),
        make("div", { class: "stack" },
          panel("Turning movements", turning[1] ?? empty("journeys", "No movements are drawn",
            camera.drawing.lines.length ? "Join two lines or zones into a movement to count turns." : "Draw a line to count by direction, and movements to count turns.",
            may("admin") && link("Draw on this camera", editor))),
          speeds && panel("Speeds in km/h", speeds[1], quiet(`Mean ${chart.speeds.mean_kmh} · median ${chart.speeds.median_kmh}`)))),
    ];
  }

  async function load(loading) {
    remember(addressOf("#/counts", { ...valuesOf(filters), show: wanted }));
    const [{ charts }, log] = await Promise.all([
      get("counts/charts", asked(), loading),
      may("viewer") && get("corrections", { camera: camera.id }, loading),
    ]);
    const filled = charts.filter((chart) => chart.bins.length);
    return [
      filled.length ? filled.map((chart) => chartPanels(chart, loading)) : empty("counts", "There is no footage in that time",
        camera.start ? `This camera has footage from ${localTime(camera.start, camera.id)} to ${localTime(camera.end, camera.id)}.` : "Clear From and To."),
      log && correctionsPanel(log, refresh),
    ];
  }

  const results = slot(load, signal);
  return [
    heading("Counts", camera.start ? `Times are in ${camera.timezone}. People on foot are not counted.` : "This footage is undated, so times count from its start.",
      link(may("admin") ? "Edit lines" : "See lines", editor, { sign: "line" }),
      button("Export", () => askExport(asked()), { kind: "primary", sign: "download" })),
    filters, results,
  ];
}
