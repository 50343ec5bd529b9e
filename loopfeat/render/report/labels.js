// The results of runs, from the tables that were joined to the loops.

const LONGEST_LABEL = 80;
const NOT_MEASURES = ["signal", "spectrum", "patch", "file", "line"];

// A CSV's numbers arrive as text.
const asNumber = (cell) => (/^[-+]?\.?\d/.test(cell) && !isNaN(cell) ? Number(cell) : null);

function secondsText(seconds) {
  const [scale, unit] = seconds >= 1 || !seconds ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

// A measure is what the list can show of each loop beside its features.
const WORK = {
  name: "Work",
  choice: "estimated work",
  meaning: `A rough count of its operations, with each size that is not known as ${grouped(report.typical_size)}`,
  key: (loop) => [loop.work],
  text: ({ work }) => (work < 1e4 ? grouped(Math.round(work)) : work.toExponential(0).replace("+", "")),
};

// Of a loop's several rows, the largest number stands for all.
function measureOf(table, { name, meaning }, place) {
  const cells = (loop) => (table.rows[loop.number] ?? []).map((row) => row[place]).filter((c) => c !== null);
  const largest = (loop) => cells(loop).map(asNumber).reduce((a, b) => (b !== null && b > a ? b : a), -Infinity);
  const isTime = name === "inclusive_seconds";
  const text = (loop) => {
    const number = largest(loop);
    if (number === -Infinity) return [...new Set(cells(loop))].join(", ");
    return isTime ? secondsText(number) : number.toLocaleString("en", { maximumSignificantDigits: 15 });
  };
  return {
    name: isTime ? "Time" : name,
    choice: report.labels.length > 1 ? `${name} (${table.name})` : name,
    meaning: meaning.replaceAll("`", "") || name,
    isTime,
    key: (loop) => (cells(loop).length ? [largest(loop), text(loop)] : null),
    text,
  };
}

const joinedTables = report.labels.filter(({ rows }) => Object.keys(rows).length);
const measures = [
  WORK,
  ...joinedTables.flatMap((table) => table.columns.map((column, place) => !NOT_MEASURES.includes(column.name) && measureOf(table, column, place))).filter(Boolean),
];

// Several tables of times, such as one for each program, make one column.
const times = measures.filter(({ isTime }) => isTime);
const timeOf = (loop) => times.find(({ key }) => key(loop)) ?? times[0];
const TIME = times.length > 1 && {
  ...times[0],
  choice: "time",
  key: (loop) => timeOf(loop).key(loop),
  text: (loop) => timeOf(loop).text(loop),
};
if (TIME) measures.splice(1, 0, TIME);
const firstMeasure = TIME || (times[0] ?? WORK);

function labelValue(cell) {
  const characters = [...String(cell)];
  if (characters.length <= LONGEST_LABEL) return String(cell);
  return unfoldable(`${characters.slice(0, LONGEST_LABEL / 2).join("")}…`, cell);
}

// The tables that are drawn, and not listed.
const VIEWS = [PHASES_VIEW, SCALE_VIEW, LOCKS_VIEW];
const viewOf = ({ columns }) => VIEWS.find(({ needs }) => needs.every((name) => columns.some((c) => c.name === name)));

// Every row of a table as an object, with its loop if it has one.
function recordsOf({ columns, rows, whole }) {
  const record = (loop) => (row) => ({
    ...Object.fromEntries(columns.map(({ name }, place) => [name, asNumber(row[place]) ?? row[place]])),
    loop,
  });
  return [...whole.map(record(null)), ...Object.entries(rows).flatMap(([number, own]) => own.map(record(loops[number])))];
}

const sections = report.labels.filter((table) => viewOf(table) === LOCKS_VIEW).flatMap(recordsOf);

function wholeRunParts() {
  return report.labels.filter(viewOf).map((table) => {
    const box = html("div", { class: "labels run" });
    const toggle = () => fill(box, viewOf(table).draw(recordsOf(table), null));
    return html("details", { toggle }, html("summary", {}, `${viewOf(table).title} (${table.name})`), box);
  });
}

function labelParts(loop) {
  return report.labels.map((table) => {
    const { name, columns, rows } = table;
    const drawn = rows[loop.number] && viewOf(table)?.draw(recordsOf(table), loop);
    const lists = drawn ?? heatMaps(table, loop) ?? rows[loop.number]?.map((row) => {
      const items = columns.map((column, place) => [
        html("dt", { title: column.meaning.replaceAll("`", "") }, column.name),
        html("dd", {}, column.name === "advice" ? withCode(String(row[place] ?? "–")) : labelValue(row[place] ?? "–")),
      ]);
      return html("dl", {}, items);
    });
    return lists && html("section", { class: "labels" }, html("h3", {}, `From ${name}`), lists);
  });
}
