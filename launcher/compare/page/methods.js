// The table of methods, by own time or with callees, for all threads or for one.

const SHARE_FIELDS = {"-Xint": "interpreter", "-Xjit:tier=1": "templates", "-Xjit": "jit"};
const LISTED_METHODS = 20;

const ownTime = method => method.interpreted_ms + method.compiled_ms + method.inlined_ms + method.native_ms;
const ORDERS = {"own time": ownTime, "with callees": method => method.with_callees_ms};

// A row has a `name`, and in `shares` its `ms` and `share` in each mode.
function rowsFromProfiles(modes, timeOf, threadName) {
  const rows = new Map();
  modes.forEach(({profile}, index) => {
    const {methods, cpu_ms: total} = threadName === undefined
      ? {methods: profile.methods, cpu_ms: sum(Object.values(profile.split_ms))}
      : profile.threads.find(thread => thread.name === threadName) ?? {methods: []};
    for (const method of methods.filter(each => timeOf(each) > 0)) {
      if (!rows.has(method.name)) rows.set(method.name, {name: method.name, shares: modes.map(() => ({ms: 0, share: 0}))});
      rows.get(method.name).shares[index] = {ms: timeOf(method), share: timeOf(method) / total};
    }
  });
  const weight = row => sum(row.shares.map(({share}) => share));
  return [...rows.values()].sort((a, b) => weight(b) - weight(a)).slice(0, LISTED_METHODS).map(row =>
    ({...row, speedup: row.shares[0].ms / row.shares.at(-1).ms}));
}

// These are means over all profiled runs.
const rowsOfComparison = (modes, hotMethods) =>
  hotMethods.map(method => ({...method, shares: modes.map(mode => method[SHARE_FIELDS[mode.name]])}));

function showMethodTable(modes, methods, open) {
  const speedupCell = ({speedup, is_rough: isRough}) =>
    html("td", {class: "number"}, speedup > 0 && speedup < Infinity ? (isRough ? "~" : "") + factor(speedup) : "–");
  const rows = methods.map(method => html("tr",
    {click: () => open(method.name), keydown: event => event.key === "Enter" && open(method.name), tabindex: 0,
     "data-method": method.name},
    html("td", {class: "name", title: method.name}, withoutDescriptor(method.name)),
    method.shares.map((share, index) => html("td", {class: "bar"}, ...shareBar(share, modeColour(modes[index])))),
    modes.length > 1 ? speedupCell(method) : []));
  const columns = modes.length > 1 ? [...modes.map(mode => mode.name), "Speed-up"] : ["CPU time"];
  show("methods", headings("Method", ...columns), html("tbody", {}, rows));
  choose(rows, row => row.dataset.method === byId("method-name").textContent);
}

// Returns the function that opens a method, at a line if one is given.
function showMethods(modes, {hot_methods: hotMethods, sources}) {
  const open = (name, line) => {
    showMethod(name, modes.map(mode => mode.profile), sources[name]);
    if (line !== undefined) chooseLine(line);
    choose(byId("methods").querySelectorAll("tbody tr"), row => row.dataset.method === name);
  };
  const threads = [...new Set(modes.flatMap(({profile}) =>
    profile.threads.filter(thread => thread.methods.length > 0).map(thread => thread.name)))];
  const chosenThread = () => threads[byId("method-thread").selectedIndex - 1];
  let timeOf = ownTime;
  const refresh = () => showMethodTable(modes,
    timeOf === ownTime && chosenThread() === undefined && hotMethods.length > 0
      ? rowsOfComparison(modes, hotMethods) : rowsFromProfiles(modes, timeOf, chosenThread()), open);

  show("method-thread", ["all threads", ...threads].map(name => html("option", {}, name))).onchange = refresh;
  tabs("method-order", Object.keys(ORDERS), name => {
    timeOf = ORDERS[name];
    refresh();
  })[0].click();

  const hottest = modes.at(-1).profile.methods.find(method => method.samples > 0)?.name ?? hotMethods[0]?.name;
  byId("method").hidden = hottest === undefined;
  if (hottest !== undefined) open(hottest);
  return open;
}
