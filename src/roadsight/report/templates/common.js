"use strict";
// Users' text reaches the page through text nodes and attributes only, never as markup.
const { classes, colours, cameras, passages, journeys, count, attributes, texts, lineColour } = JSON.parse(
  document.getElementById("content").textContent,
);
const SVG_TAGS = new Set(["svg", "g", "image", "polyline", "path", "circle", "ellipse", "rect", "line", "text", "title"]);

const byId = (id) => document.getElementById(id);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const number = (value) => value.toLocaleString("en");
const words = (name) => name.replaceAll("_", " ");
const percent = (share) => `${Math.round(100 * share)}%`;

function make(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

function duration(seconds) {
  const [unit, size] = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]].find(
    ([, size]) => seconds >= size || size === 1,
  );
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}

const dot = (kind) => make("span", { class: "dot", style: `background:${colours[kind]}` });

