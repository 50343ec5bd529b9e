// Every node is built here, from strings that become text: nothing is ever parsed as HTML.

const VERDICT_SIGNS = { parallel: "✓", reduction: "Σ", serial: "✕", unknown: "?" };
// Control characters, and those that would reorder the text around them.
const UNPRINTABLE = /[\0-\x08\x0b\x0d-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g;

const byId = (id) => document.getElementById(id);
const isPresent = (value) => value !== null && value !== undefined && value !== false;
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity).filter(isPresent)) {
    node.append(child instanceof Node ? child : String(child).replace(UNPRINTABLE, "\ufffd"));
  }
  return node;
}

function configure(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (isPresent(value)) node.setAttribute(name, value);
  }
  return node;
}

function html(tag, attributes, ...children) {
  return fill(configure(document.createElement(tag), attributes), children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(configure(node, attributes), children);
}

const note = (...text) => html("p", { class: "quiet" }, text);
const bullets = (items) => html("ul", {}, items.map((item) => html("li", {}, withCode(item))));
const link = (click, ...text) => html("button", { type: "button", class: "link", click }, text);

function part(id, title, ...content) {
  return html("section", { id }, html("h3", {}, title), content);
}

function placeLink(mark, loop, goTo) {
  const text = mark.file === loop.file ? `line ${mark.line}` : `${mark.file}:${mark.line}`;
  return link(() => goTo(mark), text);
}

// `short` stands in until the reader asks for the whole.
function unfoldable(short, whole) {
  const node = html("span", {});
  const draw = (isWhole) => {
    const click = () => draw(!isWhole).focus();
    const button = configure(link(click, isWhole ? "less" : "whole"), { "aria-expanded": `${isWhole}` });
    fill(node, isWhole ? whole : short, " ", button);
    return button;
  };
  draw(false);
  return node;
}

function verdictBadge(verdict) {
  const sign = html("span", { class: "sign", "aria-hidden": "true" }, VERDICT_SIGNS[verdict]);
  return html("span", { class: `verdict ${verdict}` }, sign, verdict);
}

const conditionBadge = (text) => html("span", { class: "verdict conditional" }, text);

const loopBadge = (loop) => [verdictBadge(loop.parallelism), loop.parallel_if && conditionBadge(" ✓ if")];

// Messages put C between backticks.
function withCode(message) {
  return message.split("`").map((part, place) => (place % 2 ? html("code", {}, part) : part));
}
