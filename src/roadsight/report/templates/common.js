const { classes, colours, cameras, passages, journeys, count, attributes, texts, lineColour } = JSON.parse(
  document.getElementById("content").textContent,
);

const byId = (id) => document.getElementById(id);
const dot = (kind) => make("span", { class: "dot", style: `background:${colours[kind]}` });

