// The wiring between the panes, and the browser's history.

const table = new LoopTable(choose);
const source = new SourceView(choose);
const opening = loops.find((loop) => loop.change?.status === "lost") ?? table.first;
let shown = null;

// The loops that go by under a held key are not places to come back to.
function choose(loop, { isPassing = false } = {}) {
  history[isPassing || loop === shown ? "replaceState" : "pushState"](null, "", anchorOf(loop));
  return show(loop);
}

function show(loop, caution) {
  shown = loop;
  table.select(loop);
  return withFile(loop.file, async () => {
    // Advice quotes the lines that it changes, which may be in other files.
    for (const { file } of explanationOf(loop).openmp?.protected ?? []) await openFile(file);
    source.select(loop);
    showDetails(loop, showPlace, caution);
  });
}

function showPlace(place) {
  withFile(place.file, () => {
    source.goTo(place);
    byId("source").scrollIntoView({ block: "nearest" });
  });
}

function showAddress() {
  const target = follow(location.hash) ?? { loop: opening };
  if (target.loop) return show(target.loop, target.caution);
  shown = null;
  table.select(null);
  return withFile(null, () => {
    source.clear();
    if (target.neighbours) showGone(target, choose);
  });
}

function offerMeasures() {
  const options = measures.map((measure) =>
    html("option", { selected: measure === firstMeasure && "" }, measure.choice),
  );
  const change = ({ target }) => table.showMeasure(measures[target.selectedIndex]);
  configure(fill(byId("measure"), options), { change }).hidden = measures.length < 2;
}

addEventListener("popstate", showAddress);
listenToKeys(table, source);
showSummary(table);
offerMeasures();
showAddress();
