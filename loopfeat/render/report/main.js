// The summary, and the wiring between the panes.

const table = new LoopTable(choose);
const source = new SourceView(choose);

// A link to a loop outlives the edits that only move lines.
const anchorOf = (loop) => `#${new URLSearchParams({ file: loop.file, loop: loop.loop_id })}`;
const linkedLoop = () => location.hash && loops.find((loop) => anchorOf(loop) === location.hash);

function choose(loop) {
  history.replaceState(null, "", anchorOf(loop));
  return show(loop);
}

function show(loop) {
  table.select(loop);
  return withFile(loop.file, () => {
    source.select(loop);
    showDetails(loop, showPlace);
  });
}

function showPlace(place) {
  withFile(place.file, () => {
    source.goTo(place);
    byId("source").scrollIntoView({ block: "nearest" });
  });
}

function toggle(filter, value, label, count) {
  const click = () => {
    if (!filter.delete(value)) filter.add(value);
    button.ariaPressed = String(filter.has(value));
    table.filter();
  };
  const attributes = { type: "button", "aria-pressed": "false", click };
  const button = html("button", attributes, html("b", {}, grouped(count)), " ", label);
  return button;
}

function notice(id, title, items) {
  const list = html("ul", { tabindex: 0 });
  const draw = () => fill(list, items.map((item) => html("li", {}, item)));
  return items.length > 0 && html("details", { id, toggle: draw }, html("summary", {}, title), list);
}

function showSummary() {
  const { project, comparison, failures, warnings } = report;
  const count = (test) => loops.filter(test).length;
  const assuming = count((loop) => loop.data_dependence_free && loop.assumptions);
  document.title = `${project}: loopfeat report`;
  fill(byId("project"), project, html("span", { class: "quiet" }, " loopfeat report"));
  fill(
    byId("summary"),
    `${counted(loops.length, "loop")} in ${counted(report.file_count, "file")}`,
    assuming > 0 && `; ${grouped(assuming)} free of dependences under an assumption`,
  );
  fill(
    byId("verdicts"),
    Object.keys(VERDICT_SIGNS).map((verdict) =>
      toggle(table.verdicts, verdict, verdictBadge(verdict), count((l) => l.parallelism === verdict)),
    ),
  );
  if (comparison) {
    const toggles = CHANGE_ORDER.map((status) => {
      const label = html("span", { class: `change ${status}` }, status);
      return toggle(table.statuses, status, label, count((loop) => loop.change.status === status));
    });
    const title = html("span", { class: "quiet" }, `Since ${comparison.baseline}`);
    fill(byId("changes"), title, toggles).hidden = false;
  }
  const removed = (comparison?.removed ?? []).map(
    (loop) => `${loop.file}: ${loop.loop_id}, which was ${loop.parallelism}`,
  );
  fill(
    byId("notices"),
    notice("failures", `${counted(failures.length, "file")} failed`, failures),
    notice("warnings", counted(warnings.length, "warning"), warnings),
    notice("removed", `${counted(removed.length, "loop")} removed`, removed),
  );
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("search").select();
});
addEventListener("hashchange", () => linkedLoop() && show(linkedLoop()));

showSummary();
if (loops.length) show(linkedLoop() || loops.find((l) => l.change?.status === "lost") || loops[0]);
else document.querySelector("main").ariaBusy = "false";
