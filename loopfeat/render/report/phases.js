// The signal, regions and spectra of `phases`.

const REGION_STYLES = { periodic: "parallel", disturbed: "serial", irregular: "unknown" };
const MOST_SPECTRA = 3;

// A spreadsheet may have cut such a cell.
function curveIn(cell) {
  try {
    return JSON.parse(cell);
  } catch {
    return null;
  }
}

function regionText(region) {
  const when = `${secondsText(region.start_seconds)} to ${secondsText(region.end_seconds)}`;
  if (!region.period_seconds) return `${when}: ${String(region.kind).replace("_", " ")}`;
  const loop = region.loop ? `, each ${counted(region.iterations_per_period, "iteration")} of ${region.loop.loop_id}` : "";
  return `${when}: ${counted(region.periods, "period")} of ${secondsText(region.period_seconds)}${loop}`;
}

function signalChart(regions, loop) {
  const points = regions.flatMap(({ signal, start_seconds: start, end_seconds: end }) => {
    const rates = [curveIn(signal) ?? []].flat();
    return rates.map((rate, place) => [start + ((place + 0.5) * (end - start)) / rates.length, Number(rate)]);
  });
  // The events of a start-up loop may come a thousand times as fast as the rest.
  const usual = points.map(([, rate]) => rate).sort((a, b) => a - b)[Math.floor(points.length * 0.9)];
  const draw = ({ band, line, upright }) => [
    regions.map((region) => {
      const style = `${REGION_STYLES[region.kind] ?? "harmless"} ${loop && region.loop === loop ? "strong" : ""}`;
      return band(region.start_seconds, region.end_seconds, style, regionText(region));
    }),
    line(points, "signal"),
    regions.map(({ representative_start_seconds: at }) => at !== null && upright(at, 0, Infinity, "conditional")),
  ];
  const kinds = [...new Set(regions.map(({ kind }) => String(kind)))];
  const key = kinds.map((kind) => [REGION_STYLES[kind] ?? "harmless", kind.replace("_", " ")]);
  if (kinds.includes("periodic")) key.push(["conditional", "representative"]);
  const across = linearAxis(regions.at(-1).end_seconds, secondsText);
  return chart("Loop events a second, over the run", across, linearAxis(1.5 * (usual || 1), compact), draw, key);
}

function spectrumChart(region) {
  const { shortest, longest, power } = curveIn(region.spectrum) ?? {};
  if (!Array.isArray(power) || !(shortest > 0 && longest > shortest)) return null;
  const periodAt = (place) => shortest * (longest / shortest) ** ((place + 0.5) / power.length);
  const ticks = Array.from({ length: 16 }, (_, n) => 10 ** (n - 9)).filter((t) => t >= shortest && t <= longest);
  const draw = ({ line, upright }) => [
    region.period_seconds && upright(region.period_seconds, 0, 100, "parallel dashed"),
    line(power.map((height, place) => [periodAt(place), height]), "spectrum"),
  ];
  const title = `Spectrum, by length of period. ${regionText(region)}`;
  const key = region.period_seconds ? [["parallel", `the period, with confidence ${region.confidence}`]] : [];
  return chart(title, axis(shortest, longest, ticks, secondsText, true), linearAxis(100, (n) => `${n}%`), draw, key);
}

const PHASES_VIEW = {
  title: "Phases of the run",
  needs: ["depth", "kind", "start_seconds", "end_seconds", "period_seconds", "signal", "spectrum"],
  draw(records, loop) {
    const regions = records.filter(({ depth }) => !depth).sort((a, b) => a.start_seconds - b.start_seconds);
    const length = (region) => region.end_seconds - region.start_seconds;
    const own = (loop ? records.filter((record) => record.loop === loop) : [...regions]).sort((a, b) => length(b) - length(a));
    return [regions.length > 0 && signalChart(regions, loop), own.slice(0, MOST_SPECTRA).map(spectrumChart)];
  },
};
