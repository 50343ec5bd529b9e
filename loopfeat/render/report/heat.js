// Heat maps of the arrays that `cache --by loop,address` watched.

const HEAT_COLUMNS = 32;
const MOST_HEAT_CELLS = 8 * HEAT_COLUMNS;

// Null unless the table is such a one, and has rows for the loop.
function heatMaps({ columns, rows }, loop) {
  const names = columns.map(({ name }) => name);
  const needed = ["array", "offset", "granularity", "reads", "writes", "l1_misses"];
  if (!rows[loop.number] || !needed.every((name) => names.includes(name))) return null;
  const named = (row) => Object.fromEntries(names.map((name, place) => [name, row[place]]));
  const partOf = (row) => Math.floor(row.offset / row.granularity);
  const isSound = (row) => Number.isSafeInteger(partOf(row)) && partOf(row) >= 0 && row.l1_misses !== null;
  const own = rows[loop.number].map(named);
  if (!own.every(isSound)) return null;
  // All loops draw an array at one scale, so that their maps can be compared.
  const lengths = new Map();
  for (const row of Object.values(rows).flat().map(named).filter(isSound)) {
    lengths.set(row.array, Math.max(lengths.get(row.array) ?? 0, partOf(row) + 1));
  }
  const groups = new Map();
  for (const row of own) {
    const core = isPresent(row.core) && `core ${row.core}`;
    const title = [row.array, row.reference, row.reference_at, core, row.machine].filter(isPresent).join(", ");
    if (!groups.has(title)) groups.set(title, []);
    groups.get(title).push(row);
  }
  return [...groups].map(([title, parts]) => heatMap(title, parts, lengths.get(parts[0].array)));
}

function heatMap(title, parts, length) {
  const merged = Math.ceil(length / MOST_HEAT_CELLS);
  const bytes = merged * parts[0].granularity;
  const cells = Array.from({ length: Math.ceil(length / merged) }, () => ({ references: 0, misses: 0 }));
  for (const part of parts) {
    const cell = cells[Math.floor(part.offset / bytes)] ?? cells.at(-1);
    cell.references += Number(part.reads) + Number(part.writes);
    cell.misses += Number(part.l1_misses);
  }
  const most = Math.max(...cells.map(({ misses }) => misses));
  const squares = cells.map(({ references, misses }, place) => {
    const attributes = {
      x: place % HEAT_COLUMNS,
      y: Math.floor(place / HEAT_COLUMNS),
      width: 1,
      height: 1,
      class: references ? null : "untouched",
      "fill-opacity": misses ? 0.1 + (0.9 * misses) / most : 0,
    };
    const text = `offset ${grouped(place * bytes)}: ${counted(references, "reference")}, L1 misses: ${grouped(misses)}`;
    return svg("rect", attributes, svg("title", {}, text));
  });
  const viewBox = `-0.1 -0.1 ${HEAT_COLUMNS + 0.2} ${Math.ceil(cells.length / HEAT_COLUMNS) + 0.2}`;
  return html(
    "figure",
    { class: "heat" },
    html("figcaption", {}, title),
    svg("svg", { viewBox, role: "img", "aria-label": `L1 misses by address: ${title}` }, squares),
    note(`L1 misses, ${counted(bytes, "byte")} a square, row by row. The strongest has ${grouped(most)}.`),
  );
}
