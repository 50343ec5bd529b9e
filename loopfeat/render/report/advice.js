// The condition under which a loop is parallel, and the edits that share it out.

const COPIED_MILLISECONDS = 1500;

const isFactOfData = (condition) => condition.startsWith("provided ");
const conditionText = (condition) => `parallel ${isFactOfData(condition) ? "" : "if "}${condition}`;

function conditionPart(condition) {
  const text = isFactOfData(condition) ? withCode(condition) : ["if ", html("code", {}, condition)];
  return part("condition", "Condition", html("p", {}, conditionBadge("Parallel"), " ", text));
}

async function copy(block, button) {
  try {
    await navigator.clipboard.writeText(`${block.textContent}\n`);
    fill(button, "Copied");
  } catch {
    // Only a local file or a secure address is given the clipboard.
    getSelection().selectAllChildren(block);
    fill(button, document.execCommand("copy") ? "Copied" : "Selected");
  }
  setTimeout(() => fill(button, "Copy"), COPIED_MILLISECONDS);
}

function editBlock(instruction, text) {
  const block = html("pre", { class: text.includes("\n") && "code" }, text);
  const click = () => copy(block, button);
  const button = html("button", { type: "button", "aria-live": "polite", click }, "Copy");
  return [html("div", { class: "edit" }, html("span", {}, instruction), button), block];
}

const lineAt = (file, line) => openFiles.get(file).lines[line - 1] ?? "";
const indentOf = (text) => text.match(/^\s*/)[0];
// Columns count characters from 1.
const stretch = (text, from, to = Infinity) => [...text].slice(from - 1, to - 1).join("");

// A pragma needs a line of its own, so a line is broken where one goes into the middle of it.
function insertion(marks, loop, goTo) {
  const [first] = marks.sort((a, b) => a.column - b.column);
  const text = lineAt(first.file, first.line);
  const before = stretch(text, 1, first.column).trimEnd();
  const place = placeLink(first, loop, goTo);
  if (marks.length === 1 && !before) return editBlock(["Above ", place], first.label);
  const lines = marks.flatMap(({ column, label }, number) => {
    const indent = indentOf(text) + "  ".repeat(number + Boolean(before));
    return [indent + label, indent + stretch(text, column, marks[number + 1]?.column).trimEnd()];
  });
  return editBlock(["In place of ", place], [before, ...lines].filter((line) => line.trim()).join("\n"));
}

function insertions({ pragma, protected: guarded }, location, loop, goTo) {
  const byLine = new Map();
  for (const mark of [{ ...location, label: pragma }, ...guarded]) {
    const line = `${mark.line} ${mark.file}`;
    byLine.set(line, [...(byLine.get(line) ?? []), mark]);
  }
  return [...byLine.values()].map((marks) => insertion(marks, loop, goTo));
}

// Whole lines are replaced, so what shares them with the loop is kept.
function rewriting(code, location, loop, goTo) {
  const { file, line, column, end_line: endLine, end_column: endColumn } = location;
  const before = stretch(lineAt(file, line), 1, column).trimEnd();
  const after = stretch(lineAt(file, endLine), endColumn).trim();
  const lines = [before, code.trimEnd(), after && indentOf(lineAt(file, endLine)) + after];
  const instruction = ["In place of ", placeLink(location, loop, goTo), endLine > line && ` to ${endLine}`];
  return editBlock(instruction, lines.filter(Boolean).join("\n"));
}

function reasonToLeave({ not_worth: notWorth }, loop) {
  if (loop.pragma === "present") return ["It has ", html("code", {}, loop.pragmas), " already."];
  if (loop.pragma === "covered") return "Another loop of its nest has a pragma already.";
  return notWorth && ["Not worth a pragma: ", withCode(notWorth), "."];
}

function advicePart({ openmp, location }, loop, goTo) {
  const edits = [
    openmp.changes.length > 0 && bullets(openmp.changes.map((change) => `First ${change}`)),
    openmp.code && rewriting(openmp.code, location, loop, goTo),
    !openmp.code && openmp.pragma !== "" && insertions(openmp, location, loop, goTo),
  ];
  const reason = reasonToLeave(openmp, loop);
  if (!reason) return part("openmp", "OpenMP", edits);
  const summary = html("summary", {}, loop.pragma === "present" ? "What could replace it" : "The pragma all the same");
  return part("openmp", "OpenMP", html("p", {}, reason), html("details", {}, summary, edits));
}
