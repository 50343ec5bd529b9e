// The dependence graph. References stand in a column in the order they run. Dependences that the
// chosen loop carries go down the right side, and the others down the left, each in a free lane.

const GRAPH = { gap: 12, height: 26, port: 7, letter: 7.3, longest: 30, lane: 18, wideLane: 62, bend: 6 };
const MOST_WORDED_LANES = 4;

const standsInTheWay = (edge, loopId) => edge.carried_by === loopId && !edge.resolved_by;

function edgeText(edge, loopId) {
  const carrier = edge.carried_by === loopId ? "this loop" : edge.carried_by;
  return [
    carrier ? `carried by ${carrier}` : "within an iteration",
    edge.distance && `distance ${edge.distance}`,
    !edge.proven && "not ruled out",
    edge.resolved_by && `resolved: ${edge.resolved_by}`,
  ]
    .filter(Boolean)
    .join(", ");
}

// Short arcs take the inner lanes, so that fewer cross. Gives the number of lanes.
function assignLanes(arcs) {
  const lanes = [];
  for (const arc of [...arcs].sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    const isClear = (lane) => lane.every(({ top, bottom }) => bottom < arc.top || arc.bottom < top);
    const free = lanes.findIndex(isClear);
    arc.lane = free < 0 ? lanes.push([]) - 1 : free;
    lanes[arc.lane].push(arc);
  }
  return lanes.length;
}

function portsOf(arcs, row, side) {
  return arcs
    .filter((arc) => arc.side === side)
    .flatMap((arc) => ["from", "to"].filter((end) => arc[end] === row).map((end) => ({ arc, end })));
}

// A reference grows to give each arc that meets it room of its own.
function stackBoxes(arcs, references) {
  let bottom = 0;
  return references.map((_, row) => {
    const ports = Math.max(portsOf(arcs, row, -1).length, portsOf(arcs, row, 1).length);
    const [top, height] = [bottom + GRAPH.gap / 2, Math.max(GRAPH.height, ports * GRAPH.port)];
    bottom += height + GRAPH.gap;
    return { top, height, middle: top + height / 2, bottom };
  });
}

// The arcs that meet one side of a reference are spread along it, in an order that avoids crossings.
function assignPorts(arcs, boxes, side) {
  for (const [row, box] of boxes.entries()) {
    const ports = portsOf(arcs, row, side);
    const rank = ({ arc, end }) => {
      const other = arc[end === "from" ? "to" : "from"];
      if (other === row) return (end === "from" ? -1 : 1) * (arc.lane + 1);
      return Math.sign(other - row) * (1000 - arc.lane);
    };
    ports.sort((a, b) => rank(a) - rank(b));
    ports.forEach(({ arc, end }, place) => {
      const offset = ports.length > 1 ? place / (ports.length - 1) - 0.5 : 0;
      arc[`${end}Y`] = box.middle + offset * (box.height - 8);
    });
  }
}

function drawArc(arc, boxes, edgeX, laneWidth, label) {
  const { side, fromY, toY } = arc;
  const x = edgeX + side * (laneWidth * (arc.lane + 0.5) + 14);
  const bend = Math.min(GRAPH.bend, Math.abs(toY - fromY) / 2);
  const [near, turn] = [x - side * bend, Math.sign(toY - fromY) * bend];
  const route =
    `M${edgeX},${fromY} H${near} Q${x},${fromY} ${x},${fromY + turn} ` +
    `V${toY - turn} Q${x},${toY} ${near},${toY} H${edgeX + side * 7}`;
  // A label lies between two rows, where no other arc crosses.
  const gap = boxes[Math.floor((arc.top + arc.bottom) / 2)].bottom;
  const labelY = arc.top === arc.bottom ? (fromY + toY) / 2 : gap;
  return svg(
    "g",
    { class: arc.classes },
    svg("title", {}, `${arc.edge.kind}, ${arc.text}`),
    svg("path", { class: "route", d: route }),
    svg("path", { class: "head", d: `M${edgeX},${toY} l${side * 8},-4 v8 z` }),
    svg("text", { x, y: labelY }, label),
  );
}

function shortened(text) {
  const characters = [...text];
  if (characters.length <= GRAPH.longest) return text;
  return `${characters.slice(0, GRAPH.longest - 1).join("")}…`;
}

function drawReference(reference, { top, height, middle: y }, left, width, goTo) {
  const { access, text, file, line } = reference;
  const box = { x: left, y: top, width, height };
  const keydown = (event) => event.key === "Enter" && goTo(reference);
  return svg(
    "g",
    { class: `reference ${access}`, role: "link", tabindex: 0, click: () => goTo(reference), keydown },
    svg("title", {}, `${access} ${text} at ${file}:${line}`),
    svg("rect", { ...box, rx: access === "write" ? 1 : 8 }),
    svg("text", { class: "note", x: left + 8, y }, access),
    svg("text", { x: left + 48, y }, shortened(text)),
    svg("text", { class: "note at", x: left + width - 8, y }, `:${line}`),
  );
}

function drawGraph({ loop_id: loopId, references, dependences }, goTo) {
  const rowOf = new Map(references.map(({ id }, row) => [id, row]));
  const arcs = dependences.map((edge) => {
    const [from, to] = [rowOf.get(edge.source), rowOf.get(edge.sink)];
    const weight = standsInTheWay(edge, loopId) ? "blocking" : "harmless";
    return {
      edge,
      from,
      to,
      top: Math.min(from, to),
      bottom: Math.max(from, to),
      side: edge.carried_by === loopId ? 1 : -1,
      text: edgeText(edge, loopId),
      classes: `edge ${weight} ${edge.proven ? "proven" : "doubted"}`,
    };
  });
  const boxes = stackBoxes(arcs, references);
  const [leftLanes, rightLanes] = [-1, 1].map((side) => {
    const count = assignLanes(arcs.filter((arc) => arc.side === side));
    assignPorts(arcs, boxes, side);
    return count;
  });
  const isWorded = leftLanes + rightLanes <= MOST_WORDED_LANES;
  const laneWidth = isWorded ? GRAPH.wideLane : GRAPH.lane;
  const margin = (lanes) => (lanes ? lanes * laneWidth + 16 : 2);
  const letters = Math.max(...references.map((r) => `${shortened(r.text)} :${r.line}`.length));
  const [left, width] = [margin(leftLanes), letters * GRAPH.letter + 60];
  const drawn = arcs.map((arc, place) => {
    const label = isWorded ? `${place + 1} ${arc.edge.kind}` : place + 1;
    return drawArc(arc, boxes, arc.side > 0 ? left + width : left, laneWidth, label);
  });
  const picture = svg(
    "svg",
    {
      width: left + width + margin(rightLanes),
      height: boxes.at(-1).bottom,
      role: "group",
      "aria-label": "Dependence graph; its edges are listed below",
    },
    references.map((reference, row) => drawReference(reference, boxes[row], left, width, goTo)),
    drawn,
  );
  const items = arcs.map(({ edge, from, to, text, classes }, place) => {
    const light = (isOn) => () => drawn[place].classList.toggle("lit", isOn);
    const ends = [from, to].map((row) => html("code", {}, references[row].text));
    return html(
      "li",
      { class: classes, mouseenter: light(true), mouseleave: light(false) },
      [html("b", {}, edge.kind), " ", ends[0], " → ", ends[1], `: ${text}`],
    );
  });
  const frame = html("div", { class: "graph" }, picture);
  // A drawing wider than the pane opens on its references, once it is in the page.
  queueMicrotask(() => (frame.scrollLeft = left - 16));
  return [frame, html("ol", { class: "edges" }, items)];
}
