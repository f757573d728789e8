// What every page knows: who is signed in, the cameras, and how times and vehicles are put in words.
import { get } from "./api.js";
import { make, words } from "./charts.js";

const ROLES = ["counts", "viewer", "admin"];
const clocks = new Map();

export const site = { about: null, cameras: [], warnings: [] };
export const may = (role) => ROLES.indexOf(site.about.key.role) >= ROLES.indexOf(role);
export const cameraOf = (id) => site.cameras.find((camera) => camera.id === id);
export const classes = () => site.about.values.vehicle_class;
export const colourOf = (vehicleClass) => site.about.class_colours[vehicleClass];
export const dot = (vehicleClass) => make("span", { class: "dot", style: `background:${colourOf(vehicleClass)}` });
export const capital = (text) => words(text).replace(/^./, (first) => first.toUpperCase());
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export async function loadCameras(signal) {
  Object.assign(site, await get("cameras", {}, signal));
}

/** Such as 2026-03-14 07:00:05, on the camera's clock; with no camera, on the user's. */
export function localTime(time, camera) {
  const timeZone = cameraOf(camera)?.timezone ?? undefined;
  if (!clocks.has(timeZone)) clocks.set(timeZone, new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" }));
  return clocks.get(timeZone).format(new Date(time));
}

export function offset(seconds) {
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds) % 60];
  return `+${parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":")}`;
}

export const when = (time, seconds, camera) => (time ? localTime(time, camera) : offset(seconds));
export const firstSeen = (passage) => when(passage.first_seen, passage.first_seen_s, passage.camera);

/** Every colour that is recognised has the same name in CSS. */
export const paint = (colour) => colour && make("span", { class: "dot paint", style: `background:${colour}` });

export function describe({ attributes, vehicle_class: vehicleClass }) {
  const kind = (attributes.body_type.value ?? vehicleClass).replace("suv", "SUV");
  return capital([attributes.colour.value, kind].filter(Boolean).join(" "));
}

/** Never 0% or 100%, which no match deserves. */
export const chance = (share) => (share < 0.01 ? "<1%" : `${Math.min(99, Math.round(100 * share))}%`);
