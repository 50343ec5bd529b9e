// The speed-up and the factors of `scale`.

const FACTOR_STYLES = { load_balance: "serial", serialisation: "unknown", synchronisation: "conditional", computation: "reduction" };

// A solid line for what was measured, and a dashed one from there on.
function series({ line, dot }, rows, column, style) {
  const measured = rows.filter(({ basis }) => basis === "measured");
  const points = (some) => some.map((row) => [row.threads, row[column]]);
  const text = (row) => `${counted(row.threads, "thread")}, ${row.basis}: ${column} ${Number(row[column]).toFixed(2)}`;
  return [
    line(points(measured), style),
    line(points(rows.slice(Math.max(0, measured.length - 1))), `${style} dashed`),
    rows.map((row) => dot(row.threads, row[column], `${style} ${row.basis === "measured" ? "" : "hollow"}`, text(row))),
  ];
}

const SCALE_VIEW = {
  title: "Scaling of the program",
  needs: ["threads", "basis", "speedup", ...Object.keys(FACTOR_STYLES)],
  draw(records, loop) {
    const rows = records.filter((r) => r.loop === loop && r.threads > 0).sort((a, b) => a.threads - b.threads);
    if (!rows.length) return null;
    const counts = rows.map(({ threads }) => threads);
    const across = axis(1, counts.at(-1), counts, String, true);
    const speedups = (pens) => [
      pens.line(counts.map((count) => [count, count]), "harmless"),
      rows.map((row) => row.speedup_low && pens.upright(row.threads, row.speedup_low, row.speedup_high, "")),
      series(pens, rows, "speedup", "speedup"),
    ];
    const slowest = Math.max(0.01, Math.min(1, ...rows.map(({ speedup }) => speedup)));
    const factors = Object.entries(FACTOR_STYLES);
    const highest = Math.min(4, Math.max(1, ...rows.flatMap((row) => factors.map(([name]) => row[name]))));
    const { limiting_factor: factor, advice, threads } = rows.at(-1);
    return [
      chart("Speed-up by threads", across, axis(slowest, counts.at(-1), counts, String, true), speedups, [
        ["harmless", "linear"],
        ["speedup", "measured; dashed where projected or predicted"],
      ]),
      chart(
        "Factors by threads",
        across,
        linearAxis(highest, (value) => value.toFixed(1)),
        (pens) => factors.map(([name, style]) => series(pens, rows, name, style)),
        factors.map(([name, style]) => [style, name.replace("_", " ")]),
      ),
      advice && html("p", {}, html("b", {}, `At ${threads} threads, ${String(factor).replace("_", " ")}: `), withCode(String(advice))),
    ];
  },
};
