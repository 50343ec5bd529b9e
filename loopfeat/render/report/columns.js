// The columns of the list. A key is a list of numbers and text; loops that tie stay in source order.

const CHANGE_ORDER = ["lost", "changed", "gained", "new", "same"];
const PRAGMA_WORDS = { add: "add", present: "has one", covered: "in nest", not_worth: "no gain", none: "" };

const baseName = (file) => file.split("/").at(-1);
const namesakes = new Map();
for (const name of report.files.map(baseName)) namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
const shortName = (file) => (namesakes.get(baseName(file)) > 1 ? file : baseName(file));

// Where a cell is too narrow the name is cut, as it is the end that tells neighbours apart.
const keepingEnd = (name, end) => html("div", { class: "ended" }, html("span", {}, name), end);

// What is worth a pragma comes first, and then the rest, each from the heaviest.
function priority(loop) {
  const measured = firstMeasure.key(loop)?.[0] ?? -Infinity;
  return [loop.pragma === "add" ? 0 : 1, -measured, -loop.work];
}

// A row that wraps does so after a sign or a bracket, and not inside a name.
const breakable = (formula) => formula.split(/(?<=[^*]\*|[/(])(?!\*)/).map((piece) => [piece, html("wbr", {})]);

function sizeColumn(id, name, feature) {
  return {
    id,
    name,
    meaning: `${feature}, sorted with each name in it as ${grouped(report.typical_size)}`,
    key: ({ magnitudes }) => (magnitudes[feature] === null ? null : [magnitudes[feature]]),
    text: (loop) => sizeText(loop, feature),
    draw: (loop) => breakable(sizeText(loop, feature)),
  };
}

function tableColumns(measure) {
  return [
    {
      id: "loop",
      name: "Loop",
      key: (loop) => [loop.loop_id],
      text: (loop) => loop.loop_id,
      draw: ({ loop_id: id }) => keepingEnd(id.slice(0, id.indexOf("#")), id.slice(id.indexOf("#"))),
    },
    {
      id: "place",
      name: "Place",
      key: (loop) => [loop.file, loop.line],
      text: (loop) => `${loop.file}:${loop.line}`,
      draw: (loop) => keepingEnd(shortName(loop.file), `:${loop.line}`),
    },
    {
      id: "verdict",
      name: "Verdict",
      key: (loop) => [Object.keys(VERDICT_SIGNS).indexOf(loop.parallelism), loop.parallel_if ? 0 : 1],
      text: (loop) => loop.parallelism + (loop.parallel_if ? `; ${conditionText(loop.parallel_if)}` : ""),
      draw: loopBadge,
    },
    report.comparison && {
      id: "change",
      name: "Change",
      key: (loop) => [CHANGE_ORDER.indexOf(loop.change.status)],
      text: changeText,
      draw: (loop) =>
        html("span", { class: `change ${loop.change.status}` }, loop.change.status !== "same" && changeText(loop)),
    },
    {
      id: "pragma",
      name: "Pragma",
      meaning: "The loops that are worth a pragma and have none come first, from the heaviest",
      key: priority,
      text: (loop) => PRAGMA_WORDS[loop.pragma],
      draw: (loop) => html("span", { class: loop.pragma === "add" ? "add" : "quiet" }, PRAGMA_WORDS[loop.pragma]),
    },
    { ...measure, id: "measure", isLargestFirst: true },
    sizeColumn("iterations", "Iterations", "no_iterations"),
    sizeColumn("bytes", "Bytes", "data_size"),
    {
      id: "growth",
      name: "Growth",
      key: ({ magnitudes, work }) => (magnitudes.bigo_notation === null ? null : [magnitudes.bigo_notation, work]),
      text: (loop) => loop.bigo_notation,
      draw: (loop) => breakable(loop.bigo_notation),
    },
    { id: "depth", name: "Depth", key: (loop) => [loop.loopness_level], text: (loop) => loop.loopness_level },
  ].filter(Boolean);
}
