// The critical sections of `locks`, and their fixes.

const MOST_SECTIONS = 30;
const PATCH_STYLES = { "+": "gained", "-": "lost", "@": "harmless" };

function patchPart(patch) {
  const lines = patch.split(/\r?\n/).filter((line) => !/^(--- a|\+\+\+ b)\//.test(line));
  const drawn = lines.map((line) => [html("span", { class: PATCH_STYLES[line[0]] }, line), "\n"]);
  return html("details", {}, html("summary", {}, "The changed code"), html("pre", {}, drawn));
}

function sectionCard(section) {
  const { file, line, fix, evidence, patch, warning } = section;
  const place = `${file}:${line}`;
  const basis = section.certainty === "proven" ? "proven" : "only seen in this run";
  return html(
    "div",
    { class: "section" },
    html("p", {}, report.files.includes(file) ? link(() => showPlace(section), place) : place, " ", html("code", {}, section.lock)),
    note(
      `Priority ${Number(section.priority).toFixed(1)}. Taken ${counted(section.acquisitions ?? 0, "time")} by ` +
        `${counted(section.threads ?? 0, "thread")}, and held for ${secondsText(section.hold_seconds)}. ` +
        `Others waited ${secondsText(section.caused_wait_seconds)} for it.`,
    ),
    warning && html("p", { class: "change lost" }, withCode(String(warning))),
    fix && html("p", {}, html("b", {}, `${fix}, `), `to save about ${secondsText(section.gain_seconds)} (${basis}): `, withCode(String(evidence))),
    patch && patchPart(String(patch)),
  );
}

function sectionTag(section) {
  const click = () => fill(byId("details"), html("h2", {}, "Critical section"), sectionCard(section));
  const tone = section.priority >= 1 || section.warning ? "serial" : "harmless";
  const text = `others wait ${secondsText(section.caused_wait_seconds)}${section.fix ? `; ${section.fix}` : ""}`;
  return html("button", { type: "button", class: `tag lock ${tone}`, tabindex: -1, click }, text);
}

const LOCKS_VIEW = {
  title: "Critical sections",
  needs: ["file", "line", "lock", "priority", "acquisitions", "hold_seconds", "caused_wait_seconds"],
  draw(records, loop) {
    const own = records.filter((record) => !loop || record.loop === loop).sort((a, b) => b.priority - a.priority);
    const more = own.length - MOST_SECTIONS;
    return [own.slice(0, MOST_SECTIONS).map(sectionCard), more > 0 && note(`And ${grouped(more)} more.`)];
  },
};
