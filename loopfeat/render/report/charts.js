// Axes for the plots of a run.

const CHART = { width: 460, height: 150, left: 48, right: 22, top: 8, bottom: 20 };

// `ticks` are the values to mark, and `text` spells one.
function axis(low, high, ticks, text, isLogarithmic = false) {
  const stretch = isLogarithmic ? Math.log : (value) => value;
  const share = (value) => (stretch(value) - stretch(low)) / (stretch(high) - stretch(low) || 1);
  return { low, high, ticks, text, share: (value) => Math.min(1, Math.max(0, share(value) || 0)) };
}

function linearAxis(high, text) {
  const power = 10 ** Math.floor(Math.log10(high / 2 || 1));
  const step = power * ([1, 2, 5].find((times) => high / (power * times) < 6) ?? 10);
  return axis(0, high, Array.from({ length: Math.floor(high / step) + 1 }, (_, n) => n * step), text);
}

// `draw` gets the means to place things, and returns them.
function chart(title, across, up, draw, key = []) {
  const { width, height, left, right, top, bottom } = CHART;
  const x = (value) => left + across.share(value) * (width - left - right);
  const y = (value) => height - bottom - up.share(value) * (height - top - bottom);
  const tip = (text) => text && svg("title", {}, text);
  const pens = {
    line: (points, style) => svg("polyline", { class: style, points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
    dot: (a, b, style, text) => svg("circle", { class: style, cx: x(a), cy: y(b), r: 3 }, tip(text)),
    upright: (a, from, to, style) => svg("line", { class: `mark ${style}`, x1: x(a), x2: x(a), y1: y(from), y2: y(to) }),
    band: (from, to, style, text) =>
      svg("rect", { class: `band ${style}`, x: x(from), width: Math.max(1, x(to) - x(from) - 1), y: top, height: y(up.low) - top }, tip(text)),
  };
  const grid = [
    up.ticks.map((tick) => [
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 5, y: y(tick), "text-anchor": "end" }, up.text(tick)),
    ]),
    across.ticks.map((tick) => svg("text", { x: x(tick), y: height - 8, "text-anchor": "middle" }, across.text(tick))),
  ];
  return html(
    "figure",
    { class: "chart" },
    html("figcaption", {}, title),
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title }, grid, draw(pens)),
    html("p", { class: "key" }, key.map(([style, text]) => html("span", { class: style }, `■ ${text}`))),
  );
}

const compact = (number) => number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
