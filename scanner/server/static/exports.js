// The query, in each format that it can be written in.

import { byId, element } from "./dom.js";

const NAMES = {
  funql: "FunQL", sparql: "SPARQL", sql: "SQL", mongodb: "MongoDB",
  pgn: "PGN", penman: "PENMAN", conllu: "CoNLL-U", mrp: "MRP",
};
let chosen = "funql";

export function showExports(exports) {
  if (!(chosen in exports)) [chosen] = Object.keys(exports);
  byId("export-title").textContent = exports.pgn ? "As text" : "Query";
  const show = (format) => {
    chosen = format;
    byId("export").textContent = exports[format].text ?? `Not available: ${exports[format].message}`;
    byId("copy").textContent = "Copy";
    byId("copy").disabled = !exports[format].text;
  };
  const choices = Object.keys(exports).map((format) => {
    const radio = { type: "radio", name: "format", checked: format === chosen, onchange: () => show(format) };
    const name = NAMES[format] ?? format[0].toUpperCase() + format.slice(1);
    return element("label", {}, element("input", radio), element("span", {}, name));
  });
  byId("formats").replaceChildren(...choices);
  show(chosen);
}

byId("copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(byId("export").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(byId("export")); // Plain HTTP has a clipboard only on localhost.
  }
};
