// Every request carries the key in a header. There is no cookie, so no other site can act in a user's name.
import { make } from "./charts.js";

const STORED = "roadsight.key";
const MOST_CACHED_PICTURES = 400;
const tabs = new BroadcastChannel(STORED);
const cached = new Map();

export class Refused extends Error {
  constructor(status, detail) {
    super(`${detail.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1))}${detail.endsWith(".") ? "" : "."}`);
    this.status = status;
  }
}

export const key = () => sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED);

export function keepKey(secret, forGood) {
  (forGood ? localStorage : sessionStorage).setItem(STORED, secret);
}

export function forgetKey() {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(STORED);
  cached.clear();
}

export function signOut() {
  tabs.postMessage({ signOut: true });
  leave();
}

function leave() {
  forgetKey();
  history.replaceState(null, "", location.pathname);
  location.reload();
}

tabs.onmessage = ({ data }) => {
  if (data.signOut) leave();
  if (data.wanted && key()) tabs.postMessage({ key: key() });
};

/** A new tab takes the key of an open one. */
export function borrowKey() {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(200);
    signal.onabort = resolve;
    tabs.addEventListener("message", ({ data }) => data.key && resolve(keepKey(data.key)), { signal });
    tabs.postMessage({ wanted: true });
  });
}

/** Of an object whose values may be lists. Empty ones are left out. */
export const pairs = (values) => Object.entries(values)
  .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
  .filter(([, value]) => value !== "" && value !== null && value !== undefined);

export function addressOf(path, values = {}) {
  const query = String(new URLSearchParams(pairs(values)));
  return query ? `${path}?${query}` : path;
}

async function send(path, { method = "GET", query, json, form, signal, secret = key() } = {}) {
  const headers = { ...(secret && { Authorization: `Bearer ${secret}` }), ...(json && { "Content-Type": "application/json" }) };
  let body = json && JSON.stringify(json);
  if (form) {
    body = new FormData();
    for (const [name, value] of pairs(form)) body.append(name, value);
  }
  const reply = await fetch(addressOf(`v1/${path}`, query), { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Refused(0, "the server does not answer. Check that it is running and that you are online");
  });
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({ detail: `the server answered ${reply.status} ${reply.statusText}` }));
  const refusal = new Refused(reply.status, detail);
  if (reply.status === 401 && secret && secret === key()) dispatchEvent(new CustomEvent("keyrefused", { detail: refusal }));
  throw refusal;
}

export async function call(path, options) {
  const reply = await send(path, options);
  return reply.status === 204 ? null : reply.json();
}

export const get = (path, query, signal) => call(path, { query, signal });
export const post = (path, json) => call(path, { method: "POST", json });
export const blobOf = async (path, options) => (await send(path, options)).blob();
export const cameraPath = (id, rest = "") => `cameras/${encodeURIComponent(id)}${rest}`;

export async function download(path, options) {
  const reply = await send(path, options);
  const href = URL.createObjectURL(await reply.blob());
  make("a", { href, download: reply.headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function pictureBlob(image) {
  const fetched = () => blobOf(`pictures/${image.split("/").map(encodeURIComponent).join("/")}`);
  // A live camera's still is replaced under the same name.
  if (image.endsWith("/still.jpg")) return fetched();
  if (!cached.has(image)) {
    if (cached.size >= MOST_CACHED_PICTURES) cached.delete(cached.keys().next().value);
    cached.set(image, fetched());
    cached.get(image).catch(() => cached.delete(image));
  }
  return cached.get(image);
}

export function showBlob(element, blob) {
  element.src = URL.createObjectURL(blob);
  for (const type of ["load", "error"]) element.addEventListener(type, () => URL.revokeObjectURL(element.src), { once: true });
  return element;
}

const inView = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inView.unobserve(target);
    pictureBlob(target.dataset.image).then(
      (blob) => showBlob(target, blob),
      (error) => target.replaceWith(make("span", { class: "no-picture", title: error.message }, "Picture not available")),
    );
  }
}, { rootMargin: "300px" });

/** Fetched only when it comes into view, since each is a line in the audit log. */
export function picture(image, alt = "") {
  if (!image) return make("span", { class: "no-picture" }, "No picture kept");
  const element = make("img", { alt, "data-image": image, draggable: "false" });
  inView.observe(element);
  return element;
}
