// The data blocks of the page.

async function readBlock(name) {
  const characters = atob(byId(`data-${name}`).textContent);
  const bytes = new Uint8Array(characters.length).map((_, place) => characters.charCodeAt(place));
  const unpacked = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(unpacked).json();
}

const report = await readBlock("index");

const loops = report.rows.map((cells, number) => {
  const loop = { number, ...report.derived[number], change: report.comparison?.changes[number] };
  report.columns.forEach((column, place) => (loop[column.name] = cells[place]));
  return loop;
});

const openFiles = new Map();
let lastDrawing = Promise.resolve();

async function openFile(name) {
  if (openFiles.has(name)) return;
  const { text, explanations } = await readBlock(`file-${report.files.indexOf(name)}`);
  openFiles.set(name, { lines: text ? text.replace(/\n$/, "").split("\n") : [], explanations });
}

// Drawings take turns, so that a slow file cannot replace one that was chosen after it.
function withFile(name, draw) {
  const panes = document.querySelector("main");
  panes.ariaBusy = "true";
  const drawing = lastDrawing
    .then(() => name && openFile(name))
    .then(draw)
    .catch(reportError)
    .then(() => (panes.ariaBusy = String(drawing !== lastDrawing)));
  return (lastDrawing = drawing);
}

const explanationOf = (loop) => openFiles.get(loop.file).explanations[loop.number];

const leadingTerms = new Map(report.leading_terms);

function sizeText(loop, column) {
  const size = loop[column] ?? "";
  const bound = loop[`${column}_certainty`] === "upper_bound" ? "≤ " : "";
  return bound + (leadingTerms.get(size) ?? (typeof size === "number" ? grouped(size) : size));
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
