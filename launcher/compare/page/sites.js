// Findings, allocations, waits, and what has changed since a baseline.

const numberCell = text => html("td", {class: "number"}, text);

// The first columns hold numbers.
function table(numberColumns, textColumns, rows) {
  return html("div", {class: "scrolls tall"}, html("table", {},
    html("thead", {}, html("tr", {}, numberColumns.map(name => html("th", {class: "number"}, name)),
                           textColumns.map(name => html("th", {}, name)))),
    html("tbody", {}, rows)));
}

function showFindings({findings}, modeName, open) {
  show("findings-title", modeName ? `Findings under ${modeName}` : "Findings");
  if (findings.length === 0) return show("findings", absent("Nothing that tamp can name takes 5% of the time or more."));
  show("findings", findings.map(({share, method, line, place, text, advice}) => html("li", {},
    html("b", {class: "cost"}, percent(share)),
    html("div", {},
      html("button", {class: "link", click: () => {
        open(method, line);
        byId("method").scrollIntoView();
      }}, `${place} in ${withoutDescriptor(method)}`),
      html("p", {}, text),
      html("p", {class: "advice"}, advice)))));
}

const siteWithStacks = (title, remarks, stacks) => html("td", {class: "name"}, html("details", {},
  html("summary", {}, title),
  stacks.map(({share, frames}) => html("pre", {}, [`${percent(share)} of it:`, ...frames].join("\n  at ")))),
  remarks.map(text => html("div", {class: "remark"}, text)));

function showAllocations({amount: total, types, sites}) {
  const figures = ({bytes, objects, surviving_share: surviving}) =>
    [percent(bytes / total.bytes), size(bytes), objects.toLocaleString("en"), surviving === null ? "–" : percent(surviving)]
      .map(numberCell);
  const columns = ["Share", "Bytes", "Objects", "Survives"];
  show("allocations",
    html("h2", {}, `Allocations: ${size(total.bytes)}`),
    html("p", {class: "hint"}, `From ${total.samples.toLocaleString("en")} samples. What survives has outlived its first collection. Open a site to see its stacks.`),
    html("h3", {}, "By site"),
    table(columns, ["Site"], sites.map(site => html("tr", {}, figures(site.amount),
      siteWithStacks(`${site.place}  ${site.type}`, site.escape ? [`Each one ${site.escape}.`] : [], site.stacks)))),
    html("h3", {}, "By type"),
    table(columns, ["Type"], types.map(({type, amount}) => html("tr", {}, figures(amount), html("td", {class: "name"}, type)))),
  ).hidden = false;
}

function showWaits(waits) {
  const remarks = ({waiters, holders}) => [
    `Waiting: ${waiters.map(({thread}) => thread).join(", ")}`,
    ...holders.map(({thread, frame, ms}) => `For ${duration(ms)} held by ${thread}${frame && ` in ${frame}`}`)];
  show("waits",
    html("h2", {}, "Waits"),
    html("p", {class: "hint"}, "Wall time, added up over the threads. Open a site to see its stacks."),
    waits.length === 0 ? absent("No thread of the program was seen waiting.")
      : table(["Time"], ["State", "Site"], waits.map(site => html("tr", {},
        numberCell(duration(site.ms)), html("td", {class: site.state === "blocked" ? "bad" : ""}, site.state),
        siteWithStacks(`${site.place}  ${site.lock}`, remarks(site), site.stacks)))),
  ).hidden = false;
}

const rise = ratio => `${ratio >= 1 ? "+" : "−"}${(100 * Math.abs(ratio - 1)).toFixed(1)}%`;

function changeTable(change) {
  const ratioRow = ([title, figure, word]) => {
    const {before, after, ratio, low, high} = change[figure];
    const mood = low === null ? "" : low > 1 ? "bad" : high < 1 ? "good" : "";
    return html("tr", {}, [word(before), word(after)].map(numberCell), html("td", {class: `number ${mood}`}, rise(ratio)),
      html("td", {}, title, low === null ? "" : html("span", {class: "remark"}, `, ${rise(low)} to ${rise(high)}`)));
  };
  const partRow = (word, name) => ({before, after, name: whole}) => html("tr", {},
    [word(before), word(after), (after > before ? "+" : "−") + word(Math.abs(after - before))].map(numberCell),
    html("td", {class: "name"}, name(whole)));
  return [html("h3", {class: "mode"}, change.mode), table(["Before", "After", "Change"], [""], [
    ...FIGURES.filter(([, figure]) => change[figure]).map(ratioRow),
    ...change.methods.map(partRow(duration, withoutDescriptor)),
    ...change.allocation_sites.map(partRow(size, name => name))])];
}

function showChanges({baseline, changes}) {
  show("changes",
    html("h2", {}, `Changes since ${baseline}`),
    html("p", {class: "hint"}, "Each with its 95% interval, and then the methods and allocations that account for it."),
    changes.flatMap(changeTable),
  ).hidden = false;
}
