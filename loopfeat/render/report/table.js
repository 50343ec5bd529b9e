// The table of loops: filtered, sorted, and drawn a page at a time.

const PAGE_ROWS = 100;
const naturally = new Intl.Collator("en", { numeric: true }).compare;

function compareKeys(first, second) {
  for (const [place, a] of first.entries()) {
    const b = second[place];
    if (a !== b) return typeof a === "string" ? naturally(a, b) : a - b;
  }
  return 0;
}

class LoopTable {
  // Each is a set of tests, of which a loop must pass one, if there are any.
  filters = { verdict: new Set(), condition: new Set(), pragma: new Set(), change: new Set() };
  #sorted = loops;
  #matching = loops;
  #page = 0;
  #chosen = null;
  #searched = null;
  #columns = tableColumns(firstMeasure);
  #choose;

  constructor(choose) {
    this.#choose = choose;
    this.#drawHeadings();
    byId("search").addEventListener("input", () => this.filter());
    byId("previous").addEventListener("click", () => this.#turnTo(this.#page - 1));
    byId("next").addEventListener("click", () => this.#turnTo(this.#page + 1));
    byId("rows").addEventListener("keydown", (event) => this.#move(event));
    this.#sort("pragma", false);
  }

  get first() {
    return this.#matching[0];
  }

  showMeasure(measure) {
    this.#columns = tableColumns(measure);
    this.#drawHeadings();
    this.#sort("measure", true);
  }

  // The chosen loop may be on another page, or filtered out: then the first row is chosen.
  enter() {
    if (!this.first) return byId("search").focus();
    if (this.#matching.includes(this.#chosen)) this.select(this.#chosen);
    else this.#choose(this.first);
    this.#markChosen().focus();
  }

  filter() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    this.#searched ??= loops.map((loop) =>
      [`${loop.file}:${loop.line}`, loop.loop_id, loop.parallelism, loop.bigo_notation]
        .concat(loop.reason, loop.parallel_if)
        .join("\n")
        .toLowerCase(),
    );
    const groups = Object.values(this.filters).map((tests) => [...tests]);
    this.#matching = this.#sorted.filter(
      (loop) =>
        groups.every((tests) => !tests.length || tests.some((test) => test(loop))) &&
        words.every((word) => this.#searched[loop.number].includes(word)),
    );
    this.#turnTo(0);
  }

  select(loop) {
    const hadFocus = byId("rows").contains(document.activeElement);
    this.#chosen = loop;
    const place = this.#matching.indexOf(loop);
    const page = Math.floor(place / PAGE_ROWS);
    if (place >= 0 && page !== this.#page) this.#turnTo(page);
    const row = this.#markChosen();
    if (hadFocus) row?.focus({ preventScroll: true });
    if (row) this.#reveal(row);
  }

  // Not `scrollIntoView`, which would pull a narrow window away from the source.
  #reveal(row) {
    const box = byId("table-box");
    const highest = row.offsetTop - byId("headings").offsetHeight;
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(highest, Math.max(lowest, box.scrollTop));
  }

  #drawHeadings() {
    const headings = this.#columns.map(({ id, name, meaning, isLargestFirst }) => {
      const click = () => {
        const order = heading.getAttribute("aria-sort");
        this.#sort(id, order ? order === "ascending" : Boolean(isLargestFirst));
      };
      const button = html("button", { type: "button", class: name.length > 6 && "wide", title: meaning ?? name, click }, name);
      const heading = html("th", { scope: "col", class: id }, button);
      return heading;
    });
    fill(byId("headings"), headings);
  }

  // Loops with no key come last in either order.
  #sort(id, isDescending) {
    for (const heading of byId("headings").children) {
      heading.ariaSort = heading.className !== id ? null : isDescending ? "descending" : "ascending";
    }
    const keys = loops.map(this.#columns.find((column) => column.id === id).key);
    this.#sorted = [...loops].sort((first, second) => {
      const [a, b] = [keys[first.number], keys[second.number]];
      return a && b ? compareKeys(a, b) * (isDescending ? -1 : 1) : !a - !b;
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
    const cells = this.#columns.map(({ id, text, draw }) =>
      html("td", { class: `${id}-cell`, title: text(loop) }, (draw ?? text)(loop)),
    );
    return html("tr", { "data-loop": loop.number, click: () => this.#choose(loop) }, cells);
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
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const from = this.#matching.indexOf(loops[event.target.dataset.loop]);
    const to = Math.max(0, Math.min(this.#matching.length - 1, from + step));
    this.#choose(this.#matching[to], { isPassing: event.repeat });
  }
}
