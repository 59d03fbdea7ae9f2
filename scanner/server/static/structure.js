// What a parser gives besides FunQL: another form, segments and their frame, or a graph.

import { byId, element, marked, showDrawing, table } from "./dom.js";

const TONES = 6;

export function showStructure({ question, form, segments, frame, graph_svg: svg }) {
  Object.assign(byId("form"), { hidden: !form, textContent: form ?? "" });
  byId("graph-card").hidden = !svg;
  if (svg) showDrawing("graph", "graph-svg", svg);
  byId("slots").hidden = !segments.length;

  const types = [...new Set(segments.flatMap((segment) => segment.types))];
  const tinted = (type, ...children) =>
    element("mark", { className: `tone-${Math.max(0, types.indexOf(type)) % TONES}` }, ...children);
  const spans = segments.map((segment) => ({ ...segment, span: [segment.start, segment.end] }));
  const mark = (words, segment) => tinted(segment.types[0], words, element("small", {}, segment.types.join(", ")));
  byId("segments").replaceChildren(...marked(question, spans, mark));
  const rows = Object.entries(frame ?? {}).map(([type, terms]) => [tinted(type, type), terms.join(" · ")]);
  byId("frame").replaceChildren(rows.length ? table(["Slot", "Value"], rows) : "");
}
