// The answer: its reading, and a value or a table, with bars where it is numbers by name.

import { download } from "./api.js";
import { badge, byId, element, reporting, save, table } from "./dom.js";
import { cellText, counted, percent } from "./format.js";

const TITLES = { answered: "Answer", empty: "Nothing matches", not_understood: "Not understood", error: "Error" };
const SURE = 0.5;
const LONG = 60;

export function showAnswer(result, model) {
  const { answer, total, reading } = result;
  const onlyParsed = result.status === "answered" && !total;
  const confidence = reading ? result.confidence : result.status === "answered" ? result.score : undefined;
  byId("answer-title").textContent = onlyParsed ? "Parsed" : TITLES[result.status];
  byId("reading").textContent = reading ?? result.message ?? "";
  const cut = total > answer.length && `The first ${answer.length} are shown; the CSV has them all.`;
  byId("message").textContent = [reading && result.message, cut].filter(Boolean).join(". ");
  const badges = [
    result.domain && badge(result.domain),
    total > 1 && badge(counted(total, "row")),
    confidence !== undefined && badge(`${percent(confidence)} confident`, confidence >= SURE ? "good" : ""),
  ];
  byId("badges").replaceChildren(...badges.filter(Boolean));
  byId("answer").replaceChildren(view(result));
  byId("csv").hidden = !total || !result.funql;
  byId("csv").onclick = reporting("ask-notice", async () => {
    save(await download("POST", "csv", { funql: result.funql, model }), "answer.csv");
  });
}

function view({ answer, columns }) {
  if (!answer.length) return "";
  if (answer.length === 1 && !columns.length) {
    const text = cellText(answer[0]);
    return element("p", { className: text.length > LONG ? "single long" : "single" }, text);
  }
  const rows = columns.length ? answer : answer.map((item) => [item]);
  const [numeric, named] = ["number", "string"].map((type) =>
    rows[0].map((_, at) => rows.every((row) => row[at] === null || typeof row[at] === type)),
  );
  const classes = numeric.map((is) => (is && columns.length ? "number" : ""));
  const texts = rows.map((row) => row.map(cellText));
  if (rows.length < 2 || numeric.filter(Boolean).length !== 1 || !named.includes(true)) {
    return table(columns, texts, classes);
  }
  const drawn = bars(rows.map((row) => row[numeric.indexOf(true)]));
  return table([...columns, ""], texts.map((row, at) => [...row, drawn[at]]), [...classes, "chart"]);
}

/** Bars from zero, on one scale. */
function bars(values) {
  const low = Math.min(0, ...values);
  const range = Math.max(0, ...values) - low || 1;
  return values.map((value) => {
    if (value === null) return "";
    const bar = element("div", { className: value < 0 ? "negative" : "", ariaHidden: "true" });
    bar.style.marginLeft = `${(100 * (Math.min(value, 0) - low)) / range}%`;
    bar.style.width = `${(100 * Math.abs(value)) / range}%`;
    return bar;
  });
}
