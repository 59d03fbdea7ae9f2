// A schema as tables, for the Schema view and for reviewing an upload.

import { get } from "./api.js";
import { badge, byId, code, element, reporting, table } from "./dom.js";
import { columnTexts, countText, shortened } from "./format.js";
import { chosenModel, listedModels } from "./models.js";

const listed = (items = []) => [...new Set(items)].join(", ");
const examples = (entry) => columnTexts(entry.examples ?? []).map((text) => shortened(text, 30)).join(" · ");
const words = (entry) => listed(["words", "verbs", "high", "low", "units"].flatMap((part) => entry[part] ?? []));

function traits({ parents = [], mediator, nameless }) {
  const found = [...parents.map((parent) => `a kind of ${parent}`), mediator && "ties things together"];
  return listed([...found, nameless && "has no names"].filter(Boolean));
}

function signature({ links, kind, define }) {
  if (define) return code(define);
  const side = (at) => listed(links.map((pair) => pair[at]));
  return `${side(0)} → ${kind === "entity" ? side(1) : kind}`;
}

function tableRow(entry) {
  const links = entry.links.map((link) => `${link.columns.join(" + ")} → ${link.to}`);
  const key = entry.key.join(" + ") || (entry.role === "class" ? "(row number)" : "");
  return [entry.class ?? entry.role, key, entry.label.join(" + "), listed(links)];
}

const SECTIONS = {
  classes: [
    "Classes",
    ["Name", "Members", "Words", "Traits", "For example"],
    (entry) => [countText(entry.count), words(entry), traits(entry), examples(entry)],
  ],
  properties: [
    "Properties",
    ["Name", "Facts", "Words", "From → to", "For example"],
    (entry) => [countText(entry.count), words(entry), signature(entry), examples(entry)],
  ],
  definitions: [
    "Definitions",
    ["Name", "Words", "FunQL"],
    (entry) => [words(entry), code([entry.define].flat().join("; "))],
  ],
  tables: ["Tables", ["Name", "Read as", "Key", "Label", "Links"], (entry) => entry.role && tableRow(entry)],
};

export function schemaCards(schema, filter = "") {
  const matches = (row) => row.some((cell) => (cell.textContent ?? cell).toLowerCase().includes(filter));
  const cards = Object.entries(SECTIONS).flatMap(([part, [title, titles, cellsOf]]) => {
    const described = Object.entries(schema[part]).map(([name, entry]) => [name, cellsOf(entry)]);
    const rows = described.flatMap(([name, cells]) => (cells ? [[code(name), ...cells]] : [])).filter(matches);
    const header = element("header", {}, element("h2", {}, title), badge(String(rows.length)));
    const classes = titles.map((text) => (["Members", "Facts"].includes(text) ? "number" : ""));
    return rows.length ? element("section", { className: "card" }, header, table(titles, rows, classes)) : [];
  });
  const notes = schema.notes.map((note) => element("p", { className: "notice" }, note));
  const nothing = filter ? "Nothing matches." : "There is no knowledge base here, so there is no schema.";
  return [...notes, ...(cards.length ? cards : [element("p", { className: "muted" }, nothing)])];
}

export const showSchema = reporting("schema-notice", async () => {
  const [list, filter] = [byId("schema-list"), byId("schema-filter")];
  list.replaceChildren();
  filter.oninput = null;
  const names = chosenModel() ? [chosenModel()] : listedModels();
  const schemas = await Promise.all(names.map((name) => get("schema", name)));
  const shown = (schema, at) => [
    ...(chosenModel() ? [] : [element("h2", {}, names[at])]),
    ...schemaCards(schema, filter.value.trim().toLowerCase()),
  ];
  filter.oninput = () => list.replaceChildren(...schemas.flatMap(shown));
  filter.oninput();
});
