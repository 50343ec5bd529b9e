// The data blocks of the page.

const readBlock = (name) => JSON.parse(byId(`data-${name}`).textContent);
const report = readBlock("index");

const loops = report.rows.map((cells, number) => {
  const loop = { number, change: report.comparison?.changes[number] };
  report.columns.forEach((column, place) => (loop[column.name] = cells[place]));
  return loop;
});

const parsedFiles = new Map();

function fileNamed(name) {
  if (!parsedFiles.has(name)) {
    const { text, explanations } = readBlock(`file-${report.files.indexOf(name)}`);
    const lines = text ? text.replace(/\n$/, "").split("\n") : [];
    parsedFiles.set(name, { lines, explanations });
  }
  return parsedFiles.get(name);
}

const explanationOf = (loop) => fileNamed(loop.file).explanations[loop.number];

function sizeText(loop, column) {
  return (loop[`${column}_certainty`] === "upper_bound" ? "≤ " : "") + (loop[column] ?? "");
}

function changeText({ change, parallelism, bigo_notation }) {
  const before = [
    change.was !== parallelism && change.was,
    change.was_big_o !== bigo_notation && change.was_big_o,
  ].filter(Boolean);
  const notes = [
    before.length && `was ${before.join(", ")}`,
    change.needs_no_overlap_now && "now assumes that pointers do not overlap",
  ].filter(Boolean);
  return change.status + (notes.length ? `: ${notes.join("; ")}` : "");
}
