// The head of the page: the counts, which are also filters, and what went wrong.

function toggle(table, group, label, test, attributes = {}) {
  const tests = table.filters[group];
  const click = () => {
    if (!tests.delete(test)) tests.add(test);
    button.ariaPressed = String(tests.has(test));
    table.filter();
  };
  const count = html("b", {}, grouped(loops.filter(test).length));
  const button = html("button", { ...attributes, type: "button", "aria-pressed": "false", click }, count, " ", label);
  return button;
}

function showToggles(table) {
  fill(
    byId("verdicts"),
    Object.keys(VERDICT_SIGNS).map((verdict) =>
      toggle(table, "verdict", verdictBadge(verdict), (loop) => loop.parallelism === verdict),
    ),
  );
  fill(
    byId("chances"),
    toggle(table, "condition", conditionBadge("parallel if…"), (loop) => loop.parallel_if, {
      id: "conditional",
      title: "Loops that are parallel where a condition holds. Each also counts under its verdict.",
    }),
    toggle(table, "pragma", html("span", { class: "add" }, "worth a pragma"), (loop) => loop.pragma === "add", {
      id: "worthwhile",
      title: "Loops that can be shared out, in a nest that has no pragma yet",
    }),
  );
  if (!report.comparison) return;
  const toggles = CHANGE_ORDER.map((status) => {
    const label = html("span", { class: `change ${status}` }, status);
    return toggle(table, "change", label, (loop) => loop.change.status === status);
  });
  const title = html("span", { class: "quiet" }, `Since ${report.comparison.baseline}`);
  fill(byId("changes"), title, toggles).hidden = false;
}

function notice(id, title, items) {
  const list = html("ul", { tabindex: 0 });
  const draw = () => fill(list, items.map((item) => html("li", {}, item)));
  return items.length > 0 && html("details", { id, toggle: draw }, html("summary", {}, title), list);
}

function showNotices() {
  const { comparison, failures, warnings } = report;
  const [unread, removed] = [true, false].map((hasFailed) =>
    (comparison?.removed ?? [])
      .filter((loop) => loop.is_in_failed_file === hasFailed)
      .map((loop) => `${loop.file}: ${loop.loop_id}, which was ${loop.parallelism}`),
  );
  fill(
    byId("notices"),
    notice("failures", `${counted(failures.length, "file")} failed`, failures),
    notice("warnings", counted(warnings.length, "warning"), warnings),
    notice("removed", `${counted(removed.length, "loop")} removed`, removed),
    notice("unread", `${counted(unread.length, "loop")} missing where a file failed`, unread),
    wholeRunParts(),
  );
}

function showSummary(table) {
  const assuming = loops.filter((loop) => loop.data_dependence_free && loop.assumptions).length;
  document.title = `${report.project}: loopfeat report`;
  fill(byId("project"), report.project, html("span", { class: "quiet" }, " loopfeat report"));
  fill(
    byId("summary"),
    `${counted(loops.length, "loop")} in ${counted(report.file_count, "file")}`,
    assuming > 0 && `; ${grouped(assuming)} free of dependences under an assumption`,
  );
  showToggles(table);
  showNotices();
}
