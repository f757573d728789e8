// Passages as cards, and as the stops of a journey or a timeline.
import { picture } from "./api.js";
import { duration, make } from "./charts.js";
import { chance, capital, describe, firstSeen, localTime, paint } from "./site.js";

/** A plain click opens the passage over the page; any other follows the link. */
export function passageLink(id, open, attributes, ...children) {
  const onclick = (event) => {
    if (!open || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(id);
  };
  return make("a", { href: `#/passages/${id}`, onclick, ...attributes }, children);
}

export function card(passage, open, { mark, footer, time = firstSeen(passage) } = {}) {
  const axles = passage.axles.count > 2 && `${passage.axles.count} axles`;
  const speed = passage.speed_kmh !== null && `${Math.round(passage.speed_kmh)} km/h`;
  return make("article", { class: "card", "data-passage": passage.id },
    passageLink(passage.id, open, { "data-focus": passage.id, title: describe(passage) },
      make("div", { class: "shot" }, picture(passage.bestshots[0]?.image), mark),
      make("div", { class: "lines" },
        make("b", {}, paint(passage.attributes.colour.value), describe(passage)),
        make("span", {}, [passage.camera, axles || speed].filter(Boolean).join(" · ")),
        make("span", {}, time))),
    footer && make("footer", {}, footer));
}

/** Each stop has an id, image, camera, time and title. `legs` are the notes between them. */
export function stops(list, legs, open, { current, extra = () => null } = {}) {
  return make("ol", { class: "stops" }, list.map((stop, index) => make("li", {},
    index > 0 && make("div", { class: "leg" }, legs[index - 1].map((note) => make("span", {}, note))),
    make("div", { class: "stop", "aria-current": stop.id === current && "true" },
      passageLink(stop.id, open, {},
        make("div", { class: "shot" }, picture(stop.image, stop.title)),
        make("b", {}, stop.camera),
        make("span", {}, stop.time)),
      extra(stop)))));
}

export function journeyStops(journey, open, current) {
  const list = journey.passages.map((stop) =>
    ({ ...stop, title: capital(stop.description ?? journey.vehicle_class), time: localTime(stop.time, stop.camera) }));
  const legs = journey.links.map((link) => [duration(Math.round(link.travel_time_s)), `${chance(link.probability)} sure`]);
  return stops(list, legs, open, { current });
}
