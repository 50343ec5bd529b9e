// The address names the chosen loop, by its id and by a fingerprint of its text.

const NEIGHBOURS_OFFERED = 20;

function anchorOf({ file, loop_id: loop, fingerprint: text }) {
  return `#${new URLSearchParams({ file, loop, text })}`;
}

// Taking a loop out gives its id to the next one, so the text counts for more than the id.
function follow(anchor) {
  const fields = new URLSearchParams(anchor.slice(1));
  const [file, id, text] = ["file", "loop", "text"].map((name) => fields.get(name));
  if (id === null) return null;
  const inFile = loops.filter((loop) => loop.file === file);
  const inFunction = inFile.filter((loop) => loop.function === id.split("#")[0]);
  const named = inFile.find((loop) => loop.loop_id === id);
  if (named && (!text || named.fingerprint === text)) return { loop: named };
  const moved = inFunction.find((loop) => loop.fingerprint === text);
  if (moved) return { loop: moved, caution: `The link calls this loop \`${id}\`. Its id has changed since.` };
  const caution = `The loop in the link has been edited, or is gone. This one now has the id \`${id}\`.`;
  return named ? { loop: named, caution } : { file, id, neighbours: inFunction.length ? inFunction : inFile };
}

function showGone({ file, id, neighbours }, choose) {
  const removed = report.comparison?.removed.find((loop) => loop.file === file && loop.loop_id === id);
  const hasFailed = report.failures.some((message) => message.startsWith(`${file}:`));
  const offers = neighbours
    .slice(0, NEIGHBOURS_OFFERED)
    .map((loop) => html("li", {}, link(() => choose(loop), loop.loop_id), ` at line ${loop.line}`));
  const content = [
    html("h2", {}, hasFailed ? "This loop's file failed" : "This loop is gone"),
    html("p", {}, "The report has no ", html("code", {}, id), file && [" in ", html("code", {}, file)], "."),
    removed && note(`In ${report.comparison.baseline} it was ${removed.parallelism}.`),
    offers.length > 0 && [note("Near where it was:"), html("ul", {}, offers)],
  ];
  fill(byId("details"), html("div", { id: "gone", role: "alert" }, content));
}
