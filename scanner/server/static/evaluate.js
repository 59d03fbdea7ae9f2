// The Evaluate view: scores, and the questions that were answered wrongly.

import { post } from "./api.js";
import { ask } from "./ask.js";
import { badge, byId, code, element, notify, quietButton, reporting, takeFiles } from "./dom.js";
import { cellText, counted, countText, shortened } from "./format.js";
import { onModelChange, requireModel } from "./models.js";

const PAGE = 50;
const FAULTS = { answered: "wrong answer", empty: "nothing matched", not_understood: "not understood" };
const faultOf = ({ status }) => (status ? (FAULTS[status] ?? "error") : "wrong parse");
let errors = [];

/** The report in a file that `scanner evaluate --predictions` wrote; null for any other file. */
function savedReport(text) {
  try {
    const rows = text.trim().split("\n").map((line) => JSON.parse(line));
    if (!rows.every((row) => "correct" in row && ("gold_answer" in row || "got" in row))) return null;
    const wrong = rows.filter((row) => !(row.correct ?? row.exact));
    const measure = "gold_answer" in rows[0] ? "denotation_accuracy" : "correct";
    return { scores: { examples: rows.length, [measure]: 100 * (1 - wrong.length / rows.length) }, errors: wrong };
  } catch {
    return null;
  }
}

function scoreTile([name, value]) {
  const term = element("dt", { className: "muted" }, name.replaceAll("_", " "));
  const figure = name === "examples" ? countText(value) : `${value.toFixed(1)}%`;
  return element("div", { className: "card" }, term, element("dd", {}, figure));
}

function outcome(title, answer, funql, message) {
  const items = answer.slice(0, 50).map((item) => [item].flat().map(cellText).join(" · "));
  const text = shortened(items.join(", "), 200) || message || "nothing";
  return [element("dt", {}, title), element("dd", {}, text, funql && code(funql))];
}

function errorItem(error) {
  const open = () => {
    location.hash = "#ask";
    ask(error.question);
  };
  const structure = (title, text) => [element("dt", {}, title), element("dd", {}, text ? code(text) : "nothing")];
  const sides = error.gold_answer
    ? [...outcome("Expected", error.gold_answer, error.gold_funql), ...outcome("Got", error.answer, error.funql, error.message)]
    : [...structure("Expected", error.expected), ...structure("Got", error.got)];
  const title = [element("strong", {}, error.question), " ", badge(faultOf(error), "bad")];
  const text = element("div", {}, title, element("dl", {}, sides));
  return element("li", {}, text, quietButton("Open", open, `Open: ${error.question}`));
}

function showErrors(count = PAGE) {
  const filter = byId("error-filter").value.trim().toLowerCase();
  const searched = (e) =>
    [e.question, e.funql, e.gold_funql, e.expected, e.got, e.message, faultOf(e)].join(" ").toLowerCase();
  const found = errors.filter((error) => searched(error).includes(filter));
  byId("error-count").textContent = counted(found.length, "error");
  byId("errors").replaceChildren(...found.slice(0, count).map(errorItem));
  Object.assign(byId("more-errors"), { hidden: found.length <= count, onclick: () => showErrors(count + PAGE) });
}

byId("evaluation-file").onchange = reporting("evaluate-notice", async ({ target }) => {
  const [file] = takeFiles(target);
  byId("evaluation").hidden = true;
  notify("evaluate-notice", `Scoring ${file.name}…`);
  const bytes = await file.arrayBuffer();
  let examples;
  try {
    examples = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text: save it as UTF-8`);
  }
  const report = savedReport(examples) ?? (await post("evaluate", { examples, model: requireModel() }));
  notify("evaluate-notice");
  errors = report.errors;
  byId("scores").replaceChildren(...Object.entries(report.scores).map(scoreTile));
  showErrors();
  byId("evaluation").hidden = false;
});
byId("error-filter").oninput = () => showErrors();
onModelChange(() => (byId("evaluation").hidden = true));
