// Fills the page from the comparison, whose format docs/profile-format.md describes. The page of -Xprof has one
// mode, with a profile and no timed runs.

const FIGURES = [["Wall time", "wall_ms", duration], ["CPU time", "cpu_ms", duration],
                 ["Peak memory", "peak_mb", mb => `${Math.round(mb)} MB`]];
const TIER_NAMES = {"-Xint": "the interpreter", "-Xjit:tier=1": "the template JIT", "-Xjit": "the JIT"};

function headline({modes, failures, before_and_after: both}) {
  if (failures.length > 0) return "A run failed";
  const own = modes.filter(mode => Object.hasOwn(TIER_NAMES, mode.name)), first = own[0], last = own.at(-1);
  if (last.runs.length === 0)
    return `${duration(sum(Object.values(last.split_ms)))} of CPU time in ${duration(last.profile.wall_ms)}`;
  const wall = both?.changes.at(-1)?.wall_ms;
  if (wall) {
    return wall.low > 1 || (wall.high ?? 1) < 1 ? `This program's time has changed by ${rise(wall.ratio)}`
                                                : "This program's time has not clearly changed";
  }
  if (first === last) return `This program takes ${duration(last.wall_ms.median)} under ${last.name}`;
  const [faster, slower] = (last.speedup >= 1 ? [last, first] : [first, last]).map(mode => TIER_NAMES[mode.name]);
  return `T${faster.slice(1)} runs this program ${factor(Math.max(last.speedup, 1 / last.speedup))} as fast as ${slower}`;
}

function verdict({modes, output_differences: differences, failures, warnings, before_and_after: both}) {
  const item = (kind, ...content) => html("li", {class: kind}, ...content);
  const quoted = (name, line) => html("pre", {}, `${name}: ${line?.replace(/\n$/, "") ?? "(the output has ended)"}`);
  return [
    ...(both?.changes ?? []).filter(change => change.is_over_limit).map(({mode}) =>
      item("bad", `${mode} is more than ${+(100 * both.limit).toFixed(2)}% slower.`)),
    ...differences.length === 0 ? [item("good", "Every run printed the same output.")] : [],
    ...differences.map(({mode, run, line, expected, found}) => item("warning", `Output differs at line ${line}:`,
      quoted(modes[0].name, expected), quoted(run > 1 ? `${mode}, run ${run}` : mode, found))),
    ...failures.map(text => item("bad", text)),
    ...warnings.map(text => item("warning", text)),
  ];
}

function showFlameGraphs(modes) {
  tabs("flame-modes", modes.map(mode => mode.name), (name, index) => showFlameGraph(callTree(modes[index].profile.calls)))
    .at(-1).click();
  byId("flame-modes").hidden = modes.length === 1;
  show("flame-legend", legend(TIERS.map(tier => [tier, tier])));
}

function showComparison(comparison) {
  const {modes, before_and_after: both} = comparison, isTimed = modes[0].runs.length > 0;
  const tool = isTimed ? "tamp --compare" : "tamp -Xprof";
  document.title = `${tool} ${comparison.arguments.join(" ")}`;
  show("tool", tool);
  show("arguments", comparison.arguments.join(" "));
  show("headline", headline(comparison));
  if (both) showChanges(both);
  byId("figures").hidden = !isTimed;
  if (isTimed) {
    show("verdict", verdict(comparison));
    show("figures", FIGURES.map(([title, figure, word]) =>
      html("div", {class: "card"}, html("h2", {}, title), figureChart(modes, figure, word))));
  }

  const profiled = modes.filter(mode => mode.profile);
  for (const section of document.querySelectorAll(".profiled")) section.hidden = profiled.length === 0;
  if (profiled.length === 0) return;
  const {name, profile} = profiled.at(-1);
  showFindings(profile, profiled.length > 1 && name, showMethods(profiled, comparison));
  show("split", splitChart(profiled));
  show("split-legend", legend(PHASES));
  if (profile.allocations?.sites.length > 0) showAllocations(profile.allocations);
  if (profile.waits) showWaits(profile.waits);
  showFlameGraphs(profiled);
  show("timeline", profiled.flatMap(timeline));
  show("timeline-legend", legend(WARM_UP_PARTS));
}

showComparison(JSON.parse(byId("comparison").textContent));
