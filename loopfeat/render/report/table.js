// The table of loops: filtered, sorted, and drawn a page at a time.

const PAGE_ROWS = 100;
const CHANGE_ORDER = ["lost", "changed", "gained", "new", "same"];
const naturally = new Intl.Collator("en", { numeric: true }).compare;

// Numbers come before formulas.
const sizeKey = (size) => (/^\d+$/.test(size) ? [Number(size), ""] : [Infinity, String(size)]);

const growthRanks = new Map(report.growths.map((bigO, rank) => [bigO, rank]));

// A key is a number, and text to settle a tie. What still ties stays in the order of the source.
const TABLE_COLUMNS = [
  { name: "Loop", key: (loop) => [0, loop.loop_id], text: (loop) => loop.loop_id },
  { name: "Place", key: (loop) => [0, loop.file], text: (loop) => `${loop.file}:${loop.line}` },
  {
    name: "Verdict",
    key: (loop) => [Object.keys(VERDICT_SIGNS).indexOf(loop.parallelism), ""],
    text: (loop) => loop.parallelism,
    draw: verdictBadge,
  },
  report.comparison && {
    name: "Change",
    key: (loop) => [CHANGE_ORDER.indexOf(loop.change.status), ""],
    text: (loop) => (loop.change.status === "same" ? "" : changeText(loop)),
    draw: (text, loop) => html("span", { class: `change ${loop.change.status}` }, text),
  },
  { name: "Depth", key: (loop) => [loop.loopness_level, ""], text: (loop) => loop.loopness_level },
  {
    name: "Iterations",
    key: (loop) => sizeKey(loop.no_iterations),
    text: (loop) => sizeText(loop, "no_iterations"),
  },
  {
    name: "Bytes",
    key: (loop) => sizeKey(loop.data_size),
    text: (loop) => sizeText(loop, "data_size"),
  },
  {
    name: "Growth",
    key: (loop) => [growthRanks.get(loop.bigo_notation), ""],
    text: (loop) => loop.bigo_notation,
  },
].filter(Boolean);

class LoopTable {
  verdicts = new Set();
  statuses = new Set();
  #sorted = loops;
  #matching = loops;
  #page = 0;
  #chosen = null;
  #searched = null;
  #choose;

  constructor(choose) {
    this.#choose = choose;
    fill(byId("headings"), TABLE_COLUMNS.map((column) => this.#heading(column)));
    byId("search").addEventListener("input", () => this.filter());
    byId("previous").addEventListener("click", () => this.#turnTo(this.#page - 1));
    byId("next").addEventListener("click", () => this.#turnTo(this.#page + 1));
    byId("rows").addEventListener("keydown", (event) => this.#move(event));
    this.#turnTo(0);
  }

  filter() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    this.#searched ??= loops.map((loop) =>
      [`${loop.file}:${loop.line}`, loop.loop_id, loop.parallelism, loop.bigo_notation, loop.reason]
        .join("\n")
        .toLowerCase(),
    );
    const allows = (set, value) => !set.size || set.has(value);
    this.#matching = this.#sorted.filter(
      (loop) =>
        allows(this.verdicts, loop.parallelism) &&
        allows(this.statuses, loop.change?.status) &&
        words.every((word) => this.#searched[loop.number].includes(word)),
    );
    this.#turnTo(0);
  }

  select(loop) {
    this.#chosen = loop;
    const place = this.#matching.indexOf(loop);
    const page = Math.floor(place / PAGE_ROWS);
    if (place >= 0 && page !== this.#page) this.#turnTo(page);
    this.#markChosen()?.scrollIntoView({ block: "nearest" });
  }

  #heading(column) {
    const click = () => this.#sort(column, heading);
    const button = html("button", { type: "button", click }, column.name);
    const heading = html("th", { scope: "col", class: column.name.toLowerCase() }, button);
    return heading;
  }

  #sort(column, heading) {
    const isDescending = heading.getAttribute("aria-sort") === "ascending";
    for (const other of byId("headings").children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    const keys = loops.map(column.key);
    this.#sorted = [...loops].sort((first, second) => {
      const [a, b] = [keys[first.number], keys[second.number]];
      const order = a[0] - b[0] || (a[1] === b[1] ? 0 : naturally(a[1], b[1]));
      return isDescending ? -order : order;
    });
    this.filter();
  }

  #turnTo(page) {
    const total = this.#matching.length;
    const first = page * PAGE_ROWS;
    if (page < 0 || (page && first >= total)) return;
    this.#page = page;
    const shown = this.#matching.slice(first, first + PAGE_ROWS);
    fill(byId("rows"), shown.map((loop) => this.#row(loop)));
    const range = `${grouped(first + 1)}–${grouped(first + shown.length)} of ${grouped(total)}`;
    fill(byId("range"), total ? range : loops.length ? "No loop matches" : "No loops");
    // Not `disabled`, which would drop the keyboard's focus.
    byId("previous").ariaDisabled = String(page === 0);
    byId("next").ariaDisabled = String(first + PAGE_ROWS >= total);
    byId("table-box").scrollTop = 0;
    this.#markChosen();
  }

  #row(loop) {
    const cells = TABLE_COLUMNS.map(({ text, draw }) =>
      html("td", { title: text(loop) }, draw ? draw(text(loop), loop) : text(loop)),
    );
    const keydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#choose(loop);
    };
    const click = () => this.#choose(loop);
    return html("tr", { "data-loop": loop.number, click, keydown }, cells);
  }

  // One row is a tab stop: the chosen one, or else the first.
  #markChosen() {
    const rows = [...byId("rows").children];
    const chosen = rows.find((row) => Number(row.dataset.loop) === this.#chosen?.number);
    for (const row of rows) {
      row.ariaCurrent = row === chosen ? "true" : null;
      row.tabIndex = row === (chosen ?? rows[0]) ? 0 : -1;
    }
    return chosen;
  }

  #move(event) {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    const from = this.#matching.indexOf(loops[event.target.dataset.loop]);
    this.#choose(this.#matching[Math.max(0, Math.min(this.#matching.length - 1, from + step))]);
    this.#markChosen().focus();
  }
}
