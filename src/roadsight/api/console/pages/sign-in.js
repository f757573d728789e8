import { call, forgetKey, keepKey, Refused } from "../api.js";
import { make } from "../charts.js";
import { site } from "../site.js";
import { button, checkbox, field, fill, form, input, link, notice, quiet, row, toast } from "../widgets.js";

function gate(title, ...content) {
  document.title = `${title} · roadsight`;
  const card = make("div", { class: "panel stack" }, make("h1", {}, title), content);
  queueMicrotask(() => card.querySelector("input")?.focus());
  return make("main", { class: "gate" },
    make("div", { class: "brand" }, make("img", { src: "console/logo.svg", alt: "" }), "roadsight"), card);
}

export function signInPage(onDone, problem) {
  async function signIn({ secret, stay }) {
    if (!/^[!-~]+$/.test(secret.trim())) throw new Refused(401, "that is no key. A key begins with rs_");
    site.about = await call("about", { secret: secret.trim() });
    keepKey(secret.trim(), stay);
    onDone();
  }
  return gate("Sign in",
    problem && notice(problem),
    form([
      field("Key", input("secret", { type: "password", autocomplete: "current-password", placeholder: "rs_…", required: true })),
      checkbox("Stay signed in on this computer", { name: "stay" }),
    ], "Sign in", signIn),
    quiet("An admin can make you a key. If there is no admin yet, open the link that the server printed when it started."));
}

export function shownOnce(secret) {
  const box = input("key", { class: "secret", value: secret, readonly: true, "aria-label": "The new key", onfocus: () => box.select() });
  async function copy() {
    box.select();
    // Only a secure page has the clipboard's own interface.
    await (navigator.clipboard?.writeText(secret) ?? document.execCommand("copy"));
    toast("Copied");
  }
  return [row(box, button("Copy", copy)), notice("Save it in a password manager now. It cannot be shown again.")];
}

export function welcomePage(token, onDone) {
  async function create({ name }) {
    const made = await call("first-admin", { method: "POST", json: { token, name }, secret: null });
    forgetKey();
    keepKey(made.key);
    site.about = null;
    history.replaceState(null, "", "#/welcome");
    fill(page.parentNode, gate("Your admin key",
      quiet("You are signed in. This key signs you in next time, and lets you make keys for others."),
      shownOnce(made.key),
      make("div", { class: "row end" }, button("Open the console", onDone, { kind: "primary" }))));
  }
  const page = gate("Welcome",
    quiet("This server holds a record of where people drove, so everyone needs a key. This link makes the first admin's."),
    form(field("Your name", input("name", { required: true, maxlength: 255 }), "The audit log will show it."),
      "Make my key", create, { beside: link("I have a key", "#/", { kind: "bare" }) }));
  return page;
}
