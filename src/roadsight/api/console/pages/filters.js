// The fields that narrow a list. Their names are the API's, and stand in the page's address.
import { make } from "../charts.js";
import { cameraOf, capital, site } from "../site.js";
import { field, input, select, valuesOf } from "../widgets.js";

const RADII_M = [500, 1000, 2000, 5000, 20000];
const AXLES = ["2", "3", "4", "5", "6", "3+", "5+"];
const ANY = ["", "Any"];

export function filterForm(kind, fields, onChange) {
  const onsubmit = (event) => event.preventDefault();
  return make("form", { class: kind, onchange: onChange, onsubmit }, fields);
}

export const cameraField = (query, any = [ANY]) =>
  field("Camera", select("camera", [...any, ...site.cameras.filter((each) => each.recordings).map((each) => each.id)], query.get("camera")));

export const valueField = (label, name, query) =>
  field(label, select(name, [ANY, ...site.about.values[name].map((value) => [value, capital(value)])], query.get(name)));

/** On the cameras' clocks; or, where no footage is dated, in seconds into it. */
export function periodFields(query, dated = site.cameras.some((camera) => camera.start)) {
  const kind = dated ? { type: "datetime-local", max: "9999-12-31T23:59" } : { type: "number", min: 0, placeholder: "seconds" };
  return [["From", "since"], ["To", "until"]].map(([label, name]) => field(label, input(name, { ...kind, value: query.get(name) })));
}

export function searchFields(query) {
  const text = (label, name, attributes) => field(label, input(name, { value: query.get(name), maxlength: 500, ...attributes }));
  const radii = [["", "That camera only"], ...RADII_M.map((m) => [String(m), `Within ${m / 1000} km`])];
  const rarer = ["body_type", "service", "viewpoint", "make", "model", "attribute"];
  return [
    cameraField(query),
    field("Area", select("radius", radii, query.get("radius"))),
    make("div", { class: "span fields" }, periodFields(query)),
    valueField("Class", "vehicle_class", query),
    valueField("Colour", "colour", query),
    field("Axles", select("axles", [ANY, ...AXLES], query.get("axles"))),
    text("Case reference", "reason", { placeholder: "For the audit log" }),
    make("details", { class: "span", open: rarer.some((name) => query.get(name)) }, make("summary", {}, "More filters"),
      make("div", { class: "fields" },
        valueField("Body type", "body_type", query),
        valueField("Service", "service", query),
        text("Make", "make"),
        text("Model", "model"),
        valueField("Seen from", "viewpoint", query),
        text("Own attribute", "attribute", { placeholder: "name=value" }))),
  ];
}

/** An area is a circle around the chosen camera, which needs a location for that. */
export function searchFilters(form) {
  const place = cameraOf(form.elements.camera.value)?.drawing.location;
  form.elements.radius.disabled = !place;
  form.elements.radius.title = place ? "" : "Choose a camera that has a location";
  const { radius, ...filters } = valuesOf(form);
  return radius ? { ...filters, camera: "", near: [place.lat, place.lon, radius].join() } : filters;
}
