// One hot method: its source, bytecode and machine code side by side, its inlining and its inline caches.
// Every row carries the source line that it belongs to, and choosing a row marks that line in all three.

const PANES = ["source", "bytecode", "machine-code"];

function chooseLine(line, clickedPane) {
  for (const pane of PANES.map(byId)) {
    choose(pane.children, row => row.dataset.line === String(line));
    const rows = [...pane.querySelectorAll(".chosen")];
    if (pane === clickedPane || rows.length === 0) continue;
    const hottest = rows.reduce((best, row) => +row.dataset.share > +best.dataset.share ? row : best);
    pane.scrollTop = hottest.offsetTop - pane.clientHeight / 2;
  }
}

function codeRow({line, share = 0, label = "", text, kind = ""}) {
  const click = event => line !== undefined && chooseLine(line, event.currentTarget.parentElement);
  return html("div", {class: `row ${kind}`, "data-line": line ?? "", "data-share": share, click},
    html("span", {class: "share", style: `--strength: ${Math.sqrt(share)}`}, share >= 0.005 ? percent(share) : ""),
    html("span", {class: "label"}, String(label)), text);
}

// The place and those of the calls that it is inlined at, innermost first.
function placeChain(code, index) {
  const chain = [];
  for (let place = code.places[index]; place; place = code.places[place.caller]) chain.push(place);
  return chain;
}

// Gives each line of a listing its chain of places, its place in the method if any, and its share of the time.
function locatedLines(code, method) {
  const total = sum(code.lines.map(line => line.ms)) || 1;
  let chain = [];
  return code.lines.map(line => {
    if (line.kind === "bytecode") chain = placeChain(code, line.place);
    const own = chain.find(place => place.method === method);
    return {...line, chain, own, share: line.ms / total};
  });
}

function machineRow({kind, text, offset, chain, own, share}) {
  const row = {line: own?.line, kind: kind + (chain.length > 1 ? " within" : "")};
  if (kind === "instruction") return codeRow({...row, share, label: offset.toString(16), text: `  ${text}`});
  if (kind === "remark") return codeRow({...row, text});
  const [{method, line, bci}] = chain;
  return codeRow({...row, text: `${"› ".repeat(chain.length - 1)}${shortName(method)}:${line} @${bci} ${text}`});
}

function withoutCommonIndent(source) {
  const indents = source.map(({text}) => text.search(/\S/)).filter(indent => indent >= 0);
  const common = Math.min(...indents);
  return source.map(({line, text}) => ({line, text: text.slice(common)}));
}

function showCode(details, source, lines, withoutLines) {
  const sampled = lines.filter(line => line.own && line.share > 0);
  const shareAt = (key, value) => sum(sampled.filter(line => line.own[key] === value).map(line => line.share));
  show("source", source?.length
    ? withoutCommonIndent(source).map(({line, text}) => codeRow({line, text, label: line, share: shareAt("line", line)}))
    : absent(details.bytecode.length ? `${details.source_file || "The source"} was not found. Name its folder with --sources, or sources= in -Xprof.`
                                     : "This is a native method."));
  show("bytecode", details.bytecode.length
    ? details.bytecode.map(({line, bci, text}) => codeRow({line, text, label: bci, share: shareAt("bci", bci)}))
    : absent("This method has no bytecode."));
  show("machine-code", lines.length ? lines.map(machineRow) : absent(withoutLines));

  const hottest = sampled.map(line => line.own.line).sort((a, b) => shareAt("line", b) - shareAt("line", a));
  chooseLine(hottest[0] ?? details.bytecode[0]?.line);
}

function inliningTree(code) {
  if (!code?.inlining.length) return absent(code ? "The compiled code has no call sites." : "There is no machine code to show.");
  return html("ul", {}, html("li", {}, shortName(code.method)), code.inlining.map(site =>
    html("li", {style: `padding-left: ${2 * (site.depth + 1)}ch`, title: site.callee},
      html("span", {class: site.inlined ? "good" : "bad"}, site.inlined ? "inlined " : "called "),
      `${shortName(site.callee)} @${site.bci} `, html("span", {class: "reason"}, site.reason))));
}

function cacheTable({inline_caches: caches, bytecode}) {
  if (caches.length === 0) return absent("This method has no virtual calls or type tests that were profiled.");
  const site = ({bci}) => `@${bci} ${withoutDescriptor(bytecode.find(line => line.bci === bci).text)}`;
  const receivers = cache => [...cache.receivers.map(({name, hits}) => `${name} × ${hits}`),
                              ...cache.misses > 0 ? [`others × ${cache.misses}`] : []];
  return html("table", {}, headings("Site", "State", "Receivers"), html("tbody", {}, caches.map(cache =>
    html("tr", {},
      html("td", {class: "name"}, site(cache)),
      html("td", {class: {monomorphic: "good", polymorphic: "warning", megamorphic: "bad"}[cache.state] ?? ""}, cache.state),
      html("td", {class: "name"}, receivers(cache).map(text => html("div", {}, text)))))));
}

function describeCode(code, name) {
  if (!code) return "";
  const host = code.method === name ? "Compiled" : `Inlined into ${withoutDescriptor(code.method)}, which was compiled`;
  return `${host} to ${code.bytes} bytes by the ${code.tier ?? "templates"}. Why: ${code.why}. Percentages are of the time in that code.`;
}

// Of a method that was hot only in the interpreter: any kept code into which it was inlined.
const hostOf = (name, profile) => profile.compilations.find(({places}) => places.some(place => place.method === name));

// The machine code is that of the last profile.
function showMethod(name, profiles, source) {
  const detailsIn = profile => profile.details.find(method => method.name === name);
  const jit = profiles.at(-1), inJit = detailsIn(jit), details = inJit ?? profiles.map(detailsIn).find(Boolean);
  const code = jit.compilations[inJit?.compilation] ?? hostOf(name, jit);
  show("method-name", name);
  show("method-summary", details ? describeCode(code, name) : "Too little time was spent in this method itself for its code to be kept.");
  byId("method-code").hidden = !details;
  if (!details) return;
  showCode(details, source, code ? locatedLines(code, name) : [],
    inJit ? "No compiled code of this method was sampled." : "It took too little time in compiled code for that to be kept.");
  show("inlining", inliningTree(code));
  show("caches", cacheTable(details));
}
