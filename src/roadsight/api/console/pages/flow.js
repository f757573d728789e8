// Counts by bin as stacked bars, over a strip of coverage. The arrow keys move between bins, and Enter opens one.
import { make, number, percent, sum } from "../charts.js";
import { capital, classes, colourOf, dot, offset } from "../site.js";

const FULLY_COVERED = 0.98;
const MOST_LABELS = 8;

/** A bin's start is already on the camera's clock. */
export const binTime = (bin) => (bin.start ? bin.start.slice(0, 19).replace("T", " ") : offset(bin.start_s));

function shortTime(bin, bins) {
  if (!bin.start) return offset(bin.start_s);
  const time = binTime(bin);
  if (bin.length_s >= 82_800) return time.slice(0, 10);
  const oneDay = bins[0].start.slice(0, 10) === bins.at(-1).start.slice(0, 10);
  return time.slice(oneDay ? 11 : 5, bin.length_s < 60 ? 19 : 16);
}

function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 4, 1)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => 4 * step >= most);
}

function summary(bin, counts) {
  if (!bin.coverage && !sum(counts)) return "not analysed";
  return `${number(sum(counts))} counted${bin.coverage < FULLY_COVERED ? `, ${percent(bin.coverage)} analysed` : ""}`;
}

export function flowChart(bins, counts, chosen, onChoose) {
  const step = roundStep(Math.max(...counts.map(sum)));
  const every = Math.ceil(bins.length / MOST_LABELS);
  const tip = make("div", { class: "tip", hidden: true });

  function explain(index) {
    tip.hidden = false;
    tip.style.left = `${(100 * (index + 0.5)) / bins.length}%`;
    tip.classList.toggle("left", index > bins.length / 2);
    tip.replaceChildren(make("b", {}, binTime(bins[index])), make("span", {}, summary(bins[index], counts[index])),
      ...classes().flatMap((name, kind) => (counts[index][kind] ? [make("span", {}, dot(name), `${capital(name)} ${number(counts[index][kind])}`)] : [])));
  }

  function move(event) {
    const from = bars.indexOf(event.target);
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: bars.length - 1 }[event.key];
    if (!bars[to]) return;
    event.preventDefault();
    [event.target.tabIndex, bars[to].tabIndex] = [-1, 0];
    bars[to].focus();
  }

  const hide = () => { tip.hidden = true; };
  const bars = bins.map((bin, index) => make("button", {
    type: "button", class: bin.coverage < FULLY_COVERED ? "bar partial" : "bar", "data-focus": `bin ${index}`,
    tabindex: index === Math.max(chosen, 0) ? 0 : -1, "aria-pressed": String(index === chosen),
    "aria-label": `${binTime(bin)}: ${summary(bin, counts[index])}`, style: `--covered:${bin.coverage}`,
    onpointerenter: () => explain(index), onfocus: () => explain(index), onblur: hide,
    onclick() {
      for (const bar of bars) bar.ariaPressed = String(bar === bars[index]);
      hide();
      onChoose(index);
    },
  },
  classes().map((name, kind) => counts[index][kind] > 0
    && make("i", { style: `height:${(25 * counts[index][kind]) / step}%;background:${colourOf(name)}` })),
  index % every === 0 && index <= bins.length - every / 2 && make("span", {}, shortTime(bin, bins))));

  return [
    make("div", { class: "chart" },
      make("div", { class: "levels", "aria-hidden": "true" }, [4, 3, 2, 1, 0].map((level) => make("div", {}, make("span", {}, number(level * step))))),
      make("div", { class: bins.length > 120 ? "bars dense" : "bars", role: "group", "aria-label": "Counts by bin", onkeydown: move, onpointerleave: hide }, bars, tip)),
    make("div", { class: "legend" },
      classes().map((name, kind) => counts.some((each) => each[kind]) && make("span", {}, dot(name), capital(name))),
      make("span", { class: "apart" }, make("i", { class: "swatch good" }), "Analysed"),
      make("span", {}, make("i", { class: "swatch hatched" }), "Not analysed")),
  ];
}
