// The frame around the pages, and which page an address shows.
import { borrowKey, forgetKey, get, key, signOut } from "./api.js";
import { make } from "./charts.js";
import { accessPage } from "./pages/access.js";
import { cameraPage } from "./pages/camera.js";
import { camerasPage } from "./pages/cameras.js";
import { countsPage } from "./pages/counts.js";
import { journeysPage } from "./pages/journeys.js";
import { passagePage } from "./pages/passage.js";
import { searchPage } from "./pages/search.js";
import { signInPage, welcomePage } from "./pages/sign-in.js";
import { loadCameras, may, site } from "./site.js";
import { empty, failure, fill, icon, iconButton, link, spinner } from "./widgets.js";

const PAGES = {
  search: { title: "Search", role: "viewer", list: searchPage },
  journeys: { title: "Journeys", role: "viewer", list: journeysPage },
  counts: { title: "Counts", role: "counts", list: countsPage },
  cameras: { title: "Cameras", role: "counts", list: camerasPage, one: cameraPage },
  access: { title: "Access", role: "admin", list: accessPage },
  passages: { title: "Passage", role: "viewer", one: passagePage },
};
const app = document.getElementById("app");
let showing = new AbortController();
let shownAt = location.href;
let unsaved = () => false;

function frame(current, main) {
  const { name, role } = site.about.key;
  const entries = Object.entries(PAGES).filter(([, page]) => page.list && may(page.role));
  return make("div", { class: "frame" },
    make("nav", { "aria-label": "Pages" },
      make("a", { class: "brand", href: "#/" }, make("img", { src: "console/logo.svg", alt: "" }), "roadsight"),
      entries.map(([path, { title }]) =>
        make("a", { href: `#/${path}`, "aria-current": path === current && "page" }, icon(path), title)),
      make("a", { class: "aside", href: "docs", target: "_blank" }, icon("code"), "API reference"),
      make("div", { class: "user" },
        make("div", {}, make("b", {}, name), make("small", {}, role)),
        iconButton("leave", "Sign out", signOut))),
    main);
}

function content(page, id, context) {
  const show = id ? page?.one : page?.list;
  if (!show) return empty("search", "There is no such page", "The address may be mistyped.", link("Go to the start", "#/"));
  if (!may(page.role)) return failure({ status: 403, message: `This page needs the role ${page.role}. An admin can make you such a key.` });
  return show(context, decodeURIComponent(id ?? ""));
}

function restart() {
  showing.abort();
  showing = new AbortController();
  [shownAt, unsaved] = [location.href, () => false];
  for (const each of document.querySelectorAll("dialog")) each.close();
  return showing.signal;
}

async function route() {
  const signal = restart();
  const [path, query] = location.hash.slice(2).split("?");
  const [first, id] = path.split("/");
  if (first === "welcome") return fill(app, welcomePage(id, () => location.replace("#/")));
  if (!key()) return fill(app, signInPage(route));
  const main = make("main", {}, spinner());
  try {
    site.about ??= await get("about", {}, signal);
    const name = first || (may("viewer") ? "search" : "counts");
    document.title = `${PAGES[name]?.title ?? "Not found"} · roadsight`;
    fill(app, frame(name, main));
    await loadCameras(signal);
    const context = {
      signal,
      query: new URLSearchParams(query),
      reload: route,
      /** Changes the address, and not the page. */
      remember(address) {
        history.replaceState(null, "", address);
        shownAt = location.href;
      },
      guard: (test) => { unsaved = test; },
    };
    fill(main, await content(PAGES[name], id, context));
    if (!signal.aborted) main.querySelector("h1")?.focus();
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === undefined) reportError(error);
    fill(main.isConnected ? main : app, failure(error, route));
  }
}

addEventListener("hashchange", () => {
  if (unsaved() && !confirm("Leave without saving the drawing?")) history.replaceState(null, "", shownAt);
  else route();
});
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
addEventListener("keyrefused", ({ detail }) => {
  restart();
  forgetKey();
  site.about = null;
  fill(app, signInPage(route, detail.message));
});

if (!key()) await borrowKey();
route();
