// The lists beside the editor: names of lines and zones, movements, places in metres, and the location.
import { make } from "../charts.js";
import { may } from "../site.js";
import { button, checkbox, field, fill, iconButton, input, keepingFocus, panel, quiet, row, select, toast } from "../widgets.js";
import { Draft } from "./draft.js";

const numberIn = (control) => (control.value === "" ? null : control.valueAsNumber);

export function shapeLists(draft, suggest) {
  const element = make("fieldset", { class: "stack shapes", disabled: !may("admin") });
  const turns = make("div", { class: "stack movements" });
  const remover = (kind, index, name) => iconButton("bin", `Delete ${name}`, () => draft.remove(kind, index));
  const typed = (edit) => ({ target }) => draft.change(() => edit(target), { typed: true });

  function gate(kind, item, index) {
    function rename({ target }) {
      if (draft.rename(item, target.value.trim())) return drawMovements();
      target.value = item.name;
      return toast("Each line and zone needs a name of its own.", "bad");
    }
    const label = `Name of ${kind.slice(0, -1)} ${index + 1}`;
    return row(
      make("i", { class: `swatch ${kind}` }),
      input("name", { value: item.name, maxlength: 255, "aria-label": label, "data-focus": label, onchange: rename }),
      kind === "lines" && iconButton("flip", `Swap the directions of ${item.name}`, () => draft.change(() => item.points.reverse()), { "data-focus": `flip ${index}` }),
      remover(kind, index, item.name));
  }

  function movement(item, index) {
    const end = (which) => select(which, draft.gates.map(({ name }) => name), item[which], {
      "aria-label": `Movement ${index + 1} ${which}`, "data-focus": `${which} ${index}`,
      onchange({ target }) {
        const { from, to } = { ...item, [which]: target.value };
        draft.change(() => Draft.reroute(item, from, to));
      },
    });
    const onchange = typed((control) => { item.name = control.value; });
    return make("div", { class: "stack tight" },
      row(input("name", { value: item.name, maxlength: 255, "aria-label": `Name of movement ${index + 1}`, onchange }), remover("movements", index, item.name)),
      row(end("from"), "→", end("to")));
  }

  function addMovement() {
    const names = draft.gates.map(({ name }) => name);
    const isFree = ([from, to]) => !draft.drawing.movements.some((each) => each.from === from && each.to === to);
    const ends = names.flatMap((from) => names.map((to) => [from, to])).filter(isFree);
    if (!ends.length) throw new Error(names.length ? "Every movement is there already." : "Draw a line or zone on each arm first.");
    draft.change(({ movements }) => movements.push(Draft.reroute({}, ...(ends.find(([from, to]) => from !== to) ?? ends[0]))));
  }

  function drawMovements() {
    const { movements } = draft.drawing;
    fill(turns, movements.length ? movements.map(movement) : quiet("A movement counts the vehicles that go from one line or zone to another."));
  }

  function groundPoint({ metres }, index) {
    const axis = (name, which) => input(name, {
      type: "number", step: "any", value: metres[which], placeholder: `${name}, m`, "aria-label": `Ground point ${index + 1}, ${name} in metres`,
      oninput: typed((control) => { metres[which] = numberIn(control); }),
    });
    return row(make("b", { class: "ordinal" }, index + 1), axis("x", 0), axis("y", 1), remover("ground", index, `ground point ${index + 1}`));
  }

  function degrees(label, name, most) {
    const oninput = typed((control) => {
      const place = { lat: null, lon: null, ...draft.drawing.location, [name]: numberIn(control) };
      draft.drawing.location = place.lat === null && place.lon === null ? null : place;
    });
    return field(label, input(name, { type: "number", step: "any", min: -most, max: most, value: draft.drawing.location?.[name], oninput }));
  }

  function draw() {
    const { lines, zones, ground, fixed } = draft.drawing;
    drawMovements();
    fill(element,
      panel("Lines and zones", draft.gates.length
        ? [lines.map((each, index) => gate("lines", each, index)), zones.map((each, index) => gate("zones", each, index))]
        : quiet("None yet. A line counts the vehicles that cross it, in each direction.")),
      panel("Movements", turns, may("admin") && [
        button("Suggest", suggest, { kind: "small", title: "From the ways that vehicles went", "data-focus": "suggest" }),
        button("Add", addMovement, { kind: "small", "aria-label": "Add a movement", "data-focus": "add" }),
      ]),
      panel("Ground points", ground.length ? ground.map(groundPoint) : quiet("Four or more points with their places in metres give speeds.")),
      panel("Place", [
        make("div", { class: "fields" }, degrees("Latitude", "lat", 90), degrees("Longitude", "lon", 180)),
        checkbox("It pans or is held by hand", { checked: !fixed, onchange: typed((control) => { draft.drawing.fixed = !control.checked; }) }),
      ]));
  }

  draft.addEventListener("change", ({ detail }) => detail.typed || keepingFocus(element, draw));
  draw();
  return element;
}
