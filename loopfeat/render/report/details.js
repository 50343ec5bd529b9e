// All that is known of the chosen loop.

const REASONS_SHOWN = 2;
const REFERENCES_AT_A_GLANCE = 8;
const DEPENDENCE_KINDS = ["flow", "anti", "output"];
const GRAPH_KEY =
  "Right: carried by this loop. Left: within one of its iterations. " +
  "A thick arrow stands in the way; a dashed one is not ruled out.";
// These are shown in other parts of the pane.
const NOT_FEATURES = new Set(
  "application_name loop_id file line column parallelism parallel_if reason assumptions guesses".split(" "),
);

function markItem(mark, loop, goTo) {
  const label = html("span", { class: "quiet" }, mark.label);
  return html("li", {}, placeLink(mark, loop, goTo), " ", html("code", {}, mark.text), " ", label);
}

function collisionText({ collision, distance, conditional }) {
  const [source, sink, sizes] = [collision.source, collision.sink, collision.sizes].map((values) =>
    Object.entries(values)
      .map(([name, value]) => `${name} = ${value}`)
      .join(", "),
  );
  return (
    `Iterations (${source}) and (${sink}) collide${sizes && ` with ${sizes}`}` +
    `${conditional ? ", if the data lets both references run" : ""}. ` +
    `Distance: ${distance ?? "varies"}.`
  );
}

function obstacleCard(obstacle, loop, goTo) {
  return html(
    "div",
    { class: `obstacle ${obstacle.proven ? "proven" : "doubted"}` },
    html("p", {}, withCode(obstacle.message)),
    html("ul", { class: "marks" }, obstacle.marks.map((mark) => markItem(mark, loop, goTo))),
    obstacle.collision && DEPENDENCE_KINDS.includes(obstacle.kind) && note(collisionText(obstacle)),
    obstacle.remedy && html("p", {}, html("b", {}, "Help: "), withCode(obstacle.remedy)),
  );
}

function reasons({ obstacles, obstacles_left_out: leftOut }, loop, goTo) {
  const group = (id, title, isProven) => {
    const found = obstacles.filter(({ proven }) => proven === isProven);
    const cards = found.map((obstacle) => obstacleCard(obstacle, loop, goTo));
    const folded = cards.splice(REASONS_SHOWN);
    const more = html("details", {}, html("summary", {}, `${folded.length} more`), folded);
    return cards.length > 0 && part(id, title, cards, folded.length > 0 && more);
  };
  return [
    group("proven", "Proven", true),
    group("doubted", "Not ruled out", false),
    leftOut > 0 && note(`And ${counted(leftOut, "more reason")}.`),
  ];
}

// A large graph would bury the few edges that matter, so it opens on those alone.
function narrowableGraph(whole, goTo) {
  const dependences = whole.dependences.filter((edge) => standsInTheWay(edge, whole.loop_id));
  if (!dependences.length || whole.references.length <= REFERENCES_AT_A_GLANCE) {
    return drawGraph(whole, goTo);
  }
  const ends = new Set(dependences.flatMap(({ source, sink }) => [source, sink]));
  const references = whole.references.filter(({ id }) => ends.has(id));
  const narrowed = { ...whole, references, dependences };
  const drawing = html("div", {}, drawGraph(narrowed, goTo));
  const change = ({ target }) => fill(drawing, drawGraph(target.checked ? narrowed : whole, goTo));
  const checkbox = html("input", { type: "checkbox", checked: "", change });
  return [html("label", {}, checkbox, "Only what stands in the way"), drawing];
}

function graphPart(explanation, loop, goTo) {
  const { references_left_out: references, dependences_left_out: dependences } = explanation;
  const leftOut =
    `Not drawn: ${counted(references, "reference")} and ${counted(dependences, "dependence")}. ` +
    "`loopfeat explain --format dot` has them all.";
  return part(
    "graph",
    "Dependence graph",
    explanation.references.length ? narrowableGraph(explanation, goTo) : note("Nothing to draw."),
    note(explanation.dependences.length ? GRAPH_KEY : "No dependence was found between references."),
    references + dependences > 0 && note(withCode(leftOut)),
  );
}

function featureValue(value) {
  return leadingTerms.has(value) ? unfoldable(leadingTerms.get(value), value) : String(value ?? "–");
}

function features(loop) {
  const rows = report.columns
    .filter(({ name }) => !NOT_FEATURES.has(name))
    .map(({ name, meaning }) => [
      html("dt", { title: meaning.replaceAll("`", "") }, name),
      html("dd", {}, featureValue(loop[name])),
    ]);
  return part("features", "Features", html("dl", {}, rows));
}

// `caution` is about the link that led here.
function showDetails(loop, goTo, caution) {
  const explanation = explanationOf(loop);
  const { assumptions, guesses, openmp } = explanation;
  fill(
    byId("details"),
    caution && html("p", { id: "caution", role: "alert" }, withCode(caution)),
    html("h2", {}, html("code", {}, loop.loop_id), " ", verdictBadge(loop.parallelism)),
    note(`${loop.loop_kind} loop at `, placeLink(loop, {}, goTo), ` · ${loop.bigo_notation}`),
    loop.change &&
      html("p", { class: `change ${loop.change.status}` }, `Since the baseline: ${changeText(loop)}`),
    loop.parallel_if && conditionPart(loop.parallel_if),
    openmp && advicePart(explanation, loop, goTo),
    reasons(explanation, loop, goTo),
    assumptions.length > 0 && part("assumptions", "Assumes", bullets(assumptions)),
    guesses.length > 0 && part("guesses", "Guessed", bullets(guesses)),
    labelParts(loop),
    graphPart(explanation, loop, goTo),
    features(loop),
  ).scrollTop = 0;
}
