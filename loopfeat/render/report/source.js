// The source pane. Only the lines near the place of interest are drawn.

const LINES_AROUND = 200;
const DEEPEST_RAIL = 6;

function marksOf(explanation) {
  const reasons = explanation.obstacles.flatMap(({ marks, proven }) =>
    marks.map((mark) => ({ ...mark, kind: proven ? "proven" : "doubted" })),
  );
  const guarded = (explanation.openmp?.protected ?? []).map((mark) => ({ ...mark, kind: "guard" }));
  return [...reasons, ...guarded];
}

// Columns count characters from 1, not UTF-16 units. Of two marks the first listed wins.
function markedLine(text, number, marks) {
  const here = marks.filter((mark) => mark.line <= number && number <= mark.end_line);
  if (!here.length) return text;
  const characters = [...text];
  const stretches = here.map((mark) => ({
    mark,
    start: mark.line === number ? mark.column - 1 : Math.max(0, text.search(/\S/)),
    end: mark.end_line === number ? mark.end_column - 1 : characters.length,
  }));
  const ends = stretches.flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([0, ...ends, characters.length])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, place) => {
    const from = cuts[place];
    const piece = characters.slice(from, to).join("");
    const mark = stretches.find(({ start, end }) => start <= from && to <= end)?.mark;
    return mark ? html("mark", { class: mark.kind, title: mark.label }, piece) : piece;
  });
}

class SourceView {
  #choose;
  #chosen;
  #file;

  constructor(choose) {
    this.#choose = choose;
  }

  select(loop) {
    this.#chosen = loop;
    this.goTo(loop);
  }

  clear() {
    this.#chosen = this.#file = null;
    fill(byId("source-name"), "Source");
    fill(byId("lines"));
  }

  // To the next or the previous loop of the chosen one's file.
  step(direction) {
    const neighbours = loops.filter(({ file }) => file === this.#chosen?.file);
    const next = neighbours[neighbours.indexOf(this.#chosen) + direction];
    if (next) this.#choose(next);
  }

  goTo({ file, line }) {
    this.#file = file;
    fill(byId("source-name"), file);
    this.#drawAround(line)?.classList.add("target");
  }

  #drawAround(line) {
    const { lines, explanations } = openFiles.get(this.#file);
    if (line > lines.length) {
      fill(byId("lines"), html("p", { class: "quiet" }, "This source is not in the report."));
      return null;
    }
    const first = Math.max(1, line - LINES_AROUND);
    const last = Math.min(lines.length, line + LINES_AROUND);
    const extents = Object.entries(explanations)
      .map(([number, { location }]) => ({ loop: loops[number], ...location }))
      .filter((extent) => extent.line <= last && extent.end_line >= first);
    const marks = (this.#chosen ? marksOf(explanationOf(this.#chosen)) : []).filter(({ file }) => file === this.#file);
    const rails = Math.min(DEEPEST_RAIL, Math.max(1, ...extents.map((e) => e.loop.loopness_level)));
    const rows = lines.slice(first - 1, last).map((text, place) => {
      const number = first + place;
      const around = extents.filter((extent) => extent.line <= number && number <= extent.end_line);
      return this.#line(number, markedLine(text, number, marks), around);
    });
    const more = (label, from) => {
      const click = () => {
        this.#drawAround(from);
        byId("source-box").focus({ preventScroll: true });
      };
      return html("button", { type: "button", class: "more", click }, label);
    };
    byId("lines").style.setProperty("--rails", rails);
    fill(
      byId("lines"),
      first > 1 && more("Earlier lines", first),
      rows,
      last < lines.length && more("Later lines", last),
    );
    const [row, box] = [rows[Math.max(0, line - first)], byId("source-box")];
    box.scrollTo(0, row.offsetTop - box.clientHeight / 4);
    return row;
  }

  // `around` has the loops that hold the line, the outermost first.
  #line(number, text, around) {
    const rails = around.slice(-DEEPEST_RAIL).map(({ loop }) => html("i", { class: loop.parallelism }));
    const tags = around.filter(({ line }) => line === number).map(({ loop }) => this.#tag(loop));
    const classes = [
      "line",
      around.length && `in-loop ${around.at(-1).loop.parallelism}`,
      around.some(({ loop }) => loop === this.#chosen) && "chosen",
    ];
    return html(
      "div",
      { class: classes.filter(Boolean).join(" ") },
      html("span", { class: "number" }, number),
      html("span", { class: "rails" }, rails),
      html("code", {}, text),
      tags,
      sections.filter(({ file, line }) => file === this.#file && line === number).map(sectionTag),
    );
  }

  #tag(loop) {
    const click = async () => {
      await this.#choose(loop);
      byId("source-box").focus({ preventScroll: true });
    };
    // Not a tab stop, or dozens would lie between the list and the details.
    const attributes = { type: "button", class: "tag", tabindex: -1, title: loop.loop_id, click };
    return html(
      "button",
      { ...attributes, "aria-current": loop === this.#chosen && "true" },
      loopBadge(loop),
    );
  }
}
