const PAGE_SIZE = 64;
const MATCHES = 6;

const describe = (passage) =>
  words([valueIn(passage.said, "colour"), valueIn(passage.said, "body_type") ?? classes[passage.kind]].filter(Boolean).join(" "));

function card(passage, note) {
  return make("button", { class: "card", type: "button", onclick: () => openPassage(passage) },
    passage.shots.length > 0 && make("img", { src: passage.shots[0][0], alt: "", loading: "lazy" }),
    make("b", {}, dot(passage.kind), describe(passage)),
    make("small", {}, cameras[passage.camera].id, passage.axles[0] && `, ${passage.axles[0]} axles`),
    make("small", {}, passage.time),
    note && make("small", {}, note));
}

function vector(passage) {
  if (!passage.vector) {
    const bytes = atob(passage.look);
    passage.vector = new Int8Array(bytes.length);
    for (let index = 0; index < bytes.length; index++) passage.vector[index] = bytes.charCodeAt(index);
    passage.norm = Math.sqrt(product(passage.vector, passage.vector));
  }
  return passage.vector;
}

function product(first, second) {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += first[index] * second[index];
  return total;
}

function matches(passage) {
  if (!passage.look) return [];
  const ranked = passages
    .filter((other) => other !== passage && other.model === passage.model)
    .map((other) => [product(vector(passage), vector(other)) / (passage.norm * other.norm), other])
    .sort((first, second) => second[0] - first[0]);
  return [["other cameras", false], ["this camera", true]].map(([place, same]) => {
    const best = ranked.filter(([, other]) => (other.camera === passage.camera) === same).slice(0, MATCHES);
    return best.length > 0 && [
      make("h3", {}, `Closest matches at ${place}`),
      make("div", { class: "cards" }, best.map(([cosine, other]) => card(other, `similarity ${cosine.toFixed(2)}`))),
    ];
  });
}

function openPassage(passage) {
  const dialog = byId("passage");
  const camera = cameras[passage.camera];
  const facts = [
    ["Id", passage.id],
    ["Camera", camera.id],
    ["First seen", passage.time],
    ["In view", `${duration(passage.stay)}${passage.moved ? "" : ", standing"}`],
    ["Class", `${classes[passage.kind]}${passage.corrected ? ", by a correction" : ""}`],
    ...outputs(passage.said, passage.axles, attributes),
    ...passage.changes.map((change) => ["Cross-check", texts[change]]),
    ...(passage.speed === null ? [] : [["Speed", `${passage.speed} km/h`]]),
    ...(passage.turn ? [["Movement", passage.turn]] : []),
    ...passage.crossed.map(([line, direction, time]) => ["Crossed", `${line}, ${direction}, at ${time}`]),
  ];
  dialog.replaceChildren(make("div", {},
    make("button", { class: "close", type: "button", onclick: () => dialog.close() }, "Close"),
    make("h2", {}, describe(passage)),
    make("div", { class: "shots" }, passage.shots.map((shot) => bestshot(shot, describe(passage)))),
    passage.shots.some((shot) => shot[4].length > 0) && wheelSwitch(),
    make("div", { class: "columns" },
      factTable(facts),
      passage.path.length > 0 && view(camera, [[passage.kind, passage.path]], 3)),
    journeyOf(passage),
    matches(passage)));
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".close").focus();
}

function setUpGallery() {
  const form = byId("filters");
  const valueOf = {
    camera: (passage) => passage.camera,
    kind: (passage) => passage.kind,
    body: (passage) => valueIn(passage.said, "body_type") ?? "unknown",
    colour: (passage) => valueIn(passage.said, "colour") ?? "unknown",
    make: (passage) => valueIn(passage.said, "make") ?? "unknown",
    service: (passage) => valueIn(passage.said, "service") ?? "unknown",
    axles: (passage) => passage.axles[0] ?? "unknown",
    moved: (passage) => passage.moved,
  };
  const labelOf = {
    camera: (index) => cameras[index].id, kind: (kind) => classes[kind],
    body: words, colour: words, make: String, service: words, axles: String,
  };
  for (const [name, label] of Object.entries(labelOf)) {
    const options = [...new Set(passages.map(valueOf[name]))].map((value) => new Option(label(value), value));
    form.elements[name].append(new Option("Any", ""), ...options.sort((a, b) => a.text.localeCompare(b.text, "en", { numeric: true })));
    form.elements[name].parentNode.hidden = options.length === 1 && options[0].value === "unknown";
  }
  const quality = (passage) => passage.shots[0]?.[1] ?? 0;
  let chosen = [];
  let first = 0;

  function showFrom(start) {
    first = start;
    const page = chosen.slice(first, first + PAGE_SIZE);
    byId("gallery").replaceChildren(...page.map((passage) => card(passage)));
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_SIZE >= chosen.length;
    const cut = count > passages.length
      ? `, among the latest ${number(passages.length)} of ${number(count)}; roadsight search finds the rest` : "";
    byId("shown").textContent = page.length
      ? `${number(first + 1)} to ${number(first + page.length)} of ${number(chosen.length)}${cut}`
      : count ? "No passage passes these filters." : "No vehicle was found.";
  }

  function filter() {
    const wanted = Object.fromEntries(new FormData(form));
    const text = wanted.text.trim().toLowerCase();
    const names = Object.keys(valueOf).filter((name) => wanted[name] !== "");
    chosen = passages.filter((passage) =>
      names.every((name) => String(valueOf[name](passage)) === wanted[name])
      && (passage.id.startsWith(text) || passage.time.includes(text)));
    if (wanted.order === "quality") chosen.sort((a, b) => quality(b) - quality(a));
    showFrom(0);
  }

  const turn = (by) => () => {
    showFrom(first + by);
    byId("passages").scrollIntoView();
  };
  form.oninput = filter;
  form.onsubmit = (event) => event.preventDefault();
  byId("previous").onclick = turn(-PAGE_SIZE);
  byId("next").onclick = turn(PAGE_SIZE);
  byId("passage").onclick = (event) => event.target === event.currentTarget && event.target.close();
  filter();
}

setUpGallery();
