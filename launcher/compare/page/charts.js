// The SVG charts. Horizontal positions are percentages, so a chart fits any width without scaling its text.

const PHASES = [
  ["startup", "start-up"], ["interpreting", "interpreting"], ["compiled", "compiled code"],
  ["native", "native methods"], ["compiling", "compiling"], ["collecting", "collecting"],
];
const TIERS = ["interpreted", "compiled", "inlined", "native", "compiling", "collecting"];
const WARM_UP_PARTS = [
  ["optimized", "optimised code"], ["templates", "template code"], ["interpreted", "interpreting"],
  ["native", "native methods"], ["compiling", "compiling"], ["collecting", "collecting"],
];
const LANES = [
  ["compilations", ["compilation"]], ["discarded, declined", ["discard", "refusal"]], ["collections", ["collection"]],
];

const across = share => `${100 * share}%`;
const modeColour = ({name}) => ({"-Xint": "interpreted", "-Xjit:tier=1": "templates", "-Xjit": "compiled"})[name] ?? "other";
const label = (x, y, text, attributes = {}) => svg("text", {x, y, ...attributes}, text);

// A box whose text is cut off at its edge.
function box({start, width, y, height, colour, text, tip, click}) {
  return svg("svg", {x: across(start), width: across(width), y, height, class: colour, ...click && {click}},
    svg("rect", {width: "100%", height, rx: 2}, svg("title", {}, tip)),
    label(5, height / 2, text, {class: "inside"}));
}

// One bar for each mode's median, with a line over the range of its runs.
function figureChart(modes, figure, word) {
  const pitch = 42, scale = 1 / largest(modes.map(mode => mode[figure].max));
  return svg("svg", {height: pitch * modes.length}, modes.flatMap((mode, index) => {
    const {median, min, max} = mode[figure], y = pitch * index;
    return [
      label(0, y + 9, mode.name, {class: "faint"}),
      label("100%", y + 9, word(median), {"text-anchor": "end", "font-weight": 600}),
      svg("rect", {y: y + 20, height: 14, rx: 2, width: across(median * scale), class: modeColour(mode)},
        svg("title", {}, `from ${word(min)} to ${word(max)}`)),
      svg("line", {x1: across(min * scale), x2: across(max * scale), y1: y + 27, y2: y + 27, class: "range"}),
    ];
  }));
}

function splitChart(modes) {
  const pitch = 48, labelledShare = 0.11;
  return svg("svg", {height: pitch * modes.length}, modes.flatMap((mode, index) => {
    const total = sum(Object.values(mode.split_ms)), y = pitch * index;
    let end = 0;
    const boxes = PHASES.map(([phase, name]) => {
      const ms = mode.split_ms[phase], width = ms / total || 0, text = `${percent(width)} ${name}`;
      end += width;
      return box({start: end - width, width, y: y + 19, height: 22, colour: phase,
                  text: width > labelledShare ? text : "", tip: `${text}: ${duration(ms)}`});
    });
    return [label(0, y + 9, (mode.runs.length > 0 ? `${mode.name}, ` : "") + duration(total), {class: "faint"}), ...boxes];
  }));
}

// The bar is the method's share of its mode.
function shareBar({ms, share}, colour) {
  return [html("span", {}, ms > 0 ? `${duration(ms)}, ${percent(share)}` : "no samples"),
          svg("svg", {height: 5}, svg("rect", {height: 5, rx: 2, width: across(share), class: colour}))];
}

function callTree(calls) {
  const root = {name: "all", tier: "omitted", ms: 0, callees: []};
  const nodes = calls.map(call => ({...call, callees: []}));
  for (const node of nodes) {
    node.parent = nodes[node.caller] ?? root;
    node.parent.callees.push(node);
  }
  root.ms = sum(root.callees.map(node => node.ms));
  return root;
}

// `focus` and its callers fill the width.
function showFlameGraph(root, focus = root) {
  const height = 19, labelledShare = 0.02, boxes = [];
  let rows = 0;
  const draw = (node, start, width, row) => {
    rows = Math.max(rows, row + 1);
    boxes.push(box({
      start, width, y: row * height, height, colour: node.tier,
      text: width > labelledShare ? shortName(node.name) : "",
      tip: `${node.name}\n${node === root ? "" : `${node.tier}, `}${duration(node.ms)}, ${percent(node.ms / root.ms)}`,
      click: () => showFlameGraph(root, node),
    }));
  };
  const drawWithCallees = (node, start, row) => {
    draw(node, start, node.ms / focus.ms, row);
    for (const callee of node.callees.sort((a, b) => b.ms - a.ms)) {
      drawWithCallees(callee, start, row + 1);
      start += callee.ms / focus.ms;
    }
  };

  if (root.ms === 0) return show("flame", absent("The run was too short to sample."));
  const callers = [];
  for (let node = focus.parent; node; node = node.parent) callers.unshift(node);
  callers.forEach((node, row) => draw(node, 0, 1, row));
  drawWithCallees(focus, 0, callers.length);
  show("flame", svg("svg", {height: rows * height}, boxes));
}

// Round numbers from 0, which leave room for a label before `end`.
function ticks(end) {
  const most = innerWidth < 700 ? 5 : 10, power = 10 ** Math.floor(Math.log10(end / most));
  const step = [1, 2, 5, 10].map(multiple => multiple * power).find(candidate => end / candidate <= most);
  return Array.from({length: Math.round(end / step)}, (_, index) => index * step);
}

// A column for each step of the run, split by what its CPU time went to.
function warmUpColumns({warm_up: steps, wall_ms: wall}, top, height) {
  return steps.flatMap((step, index) => {
    const start = index > 0 ? steps[index - 1].end_ms : 0, total = sum(WARM_UP_PARTS.map(([part]) => step[part]));
    let y = top + height;
    return WARM_UP_PARTS.filter(([part]) => step[part] > 0 && start < wall).map(([part, name]) => svg("rect",
      {x: across(start / wall), width: across((Math.min(step.end_ms, wall) - start) / wall),
       y: y -= height * step[part] / total, height: height * step[part] / total, class: `step ${part}`},
      svg("title", {}, `${name}: ${percent(step[part] / total)} at ${duration(start)}`)));
  });
}

function timeline({name, runs, profile}) {
  const pitch = 34, axis = 22, chart = 70, top = axis + chart + 6, narrowest = 0.0015, at = ms => across(ms / profile.wall_ms);
  const lanes = LANES.map(([title, kinds]) => [title, profile.events.filter(event => kinds.includes(event.kind))])
    .filter(([title, events]) => events.length > 0 || title === "collections");
  const bottom = top + pitch * lanes.length;
  const mark = (event, y) => svg("rect",
    {x: at(event.start_ms), y, height: 14, class: event.kind,
     width: across(Math.max(event.duration_ms / profile.wall_ms, narrowest))},
    svg("title", {}, `${event.kind}: ${event.subject}\n${event.detail}\nat ${duration(event.start_ms)}` +
                     (event.duration_ms > 0 ? `, for ${duration(event.duration_ms)}` : "")));

  return [html("h3", {class: "mode"}, runs.length > 0 ? name : ""), svg("svg", {height: bottom},
    svg("rect", {width: at(profile.startup_wall_ms), y: axis - 4, height: 3, class: "startup"},
      svg("title", {}, `start-up, ${duration(profile.startup_wall_ms)}`)),
    ticks(profile.wall_ms).flatMap(ms => [
      svg("line", {x1: at(ms), x2: at(ms), y1: 0, y2: bottom}), label(at(ms), 8, ms < 1000 ? `${ms} ms` : `${ms / 1000} s`, {class: "faint", dx: 4})]),
    warmUpColumns(profile, axis, chart),
    lanes.flatMap(([title, events], index) => {
      const y = top + pitch * index, ms = sum(events.map(event => event.duration_ms));
      return [label(4, y + 8, `${events.length} ${title}${ms > 0 ? `, ${duration(ms)}` : ""}`),
              ...events.map(event => mark(event, y + 17))];
    }))];
}
