// `said` holds [name, value, percent] for each known attribute, as indices into `texts`.
const valueIn = (said, name) => texts[said.find((each) => texts[each[0]] === name)?.[1]];

const factTable = (facts) => make("table", { class: "facts" }, facts.map(([name, value]) =>
  make("tr", {}, make("th", { scope: "row" }, name), make("td", {}, value))));

function outputs(said, axles, always = []) {
  const rows = new Map(always.map((name) => [name, "unknown"]));
  for (const [name, value, sure] of said) rows.set(texts[name], `${words(texts[value])} (${sure}%)`);
  return [...rows, ["axles", texts[axles[1]]]].map(
    ([name, value]) => [words(name).replace(/^./, (first) => first.toUpperCase()), value]);
}

function bestshot([src, quality, said, axles, wheels, line], alt) {
  const [x1, y1, x2, y2] = line;
  const marks = make("svg", { viewBox: "0 0 1000 1000", preserveAspectRatio: "none" },
    line.length > 0 && make("line", { x1, y1, x2, y2, stroke: lineColour }),
    wheels.map(([left, top, right, bottom, note, colour]) => make("ellipse", {
      cx: (left + right) / 2, cy: (top + bottom) / 2, rx: (right - left) / 2, ry: (bottom - top) / 2,
      stroke: texts[colour],
    }, make("title", {}, texts[note]))));
  const onload = ({ target }) =>
    target.parentNode.style.setProperty("--aspect", target.naturalWidth / target.naturalHeight);
  const notes = wheels.map((wheel) => texts[wheel[4]]).filter((note) => note !== "counted");
  const figure = make("figure", {},
    make("div", { class: "marked", onclick: () => figure.classList.toggle("large") },
      make("img", { src, alt, onload }), marks),
    factTable([
      ["Quality", quality.toFixed(2)],
      ...outputs(said, axles),
      ...(notes.length ? [["Wheels", notes.join("; ")]] : []),
    ]));
  return figure;
}

const wheelSwitch = () => make("label", { class: "switch" },
  make("input", { id: "wheels", type: "checkbox", checked: "" }),
  " Mark the wheels: green are counted, yellow counted and raised, red rejected");

