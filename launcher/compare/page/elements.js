// Makes elements and words figures. Invariant: data enters the page only as text nodes and attribute values,
// never as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const byId = id => document.getElementById(id);

function show(id, ...children) {
  byId(id).replaceChildren();
  return filled(byId(id), {}, children);
}

const absent = text => html("p", {class: "absent"}, text);
const headings = (...names) => html("thead", {}, html("tr", {}, names.map(name => html("th", {}, name))));
const legend = entries => entries.map(([colour, label]) => html("li", {class: colour}, label));

function choose(elements, isChosen) {
  for (const element of elements) element.classList.toggle("chosen", isChosen(element));
}

// Returns the buttons.
function tabs(id, names, onChoice) {
  const buttons = names.map((name, index) => html("button", {click: () => {
    choose(buttons, button => button === buttons[index]);
    onChoice(name, index);
  }}, name));
  show(id, buttons);
  return buttons;
}

const sum = numbers => numbers.reduce((total, number) => total + number, 0);
const largest = numbers => numbers.reduce((most, number) => Math.max(most, number), 0);

const duration = ms => ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms >= 10 ? 0 : ms >= 1 ? 1 : 2)} ms`;
function size(bytes) {
  const unit = Math.min(Math.max(Math.floor(Math.log2(bytes) / 10), 1), 4), scaled = bytes / 1024 ** unit;
  return `${scaled.toFixed(scaled < 100 ? 1 : 0)} ${" KMGT"[unit]}B`;
}
const percent = share => `${Math.round(100 * share)}%`;
const factor = speedup => `${speedup.toFixed(speedup < 10 ? 2 : speedup < 100 ? 1 : 0)}×`;

// "java.util.HashMap.get(Ljava/lang/Object;)Ljava/lang/Object;" is "java.util.HashMap.get", or "HashMap.get".
const withoutDescriptor = name => name.replace(/\([^(]*$/, "");
const shortName = name => withoutDescriptor(name).split(".").slice(-2).join(".");
