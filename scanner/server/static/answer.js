// The answer: its reading, and a value or a table, with bars where it is numbers by name.

import { download } from "./api.js";
import { badge, byId, element, reporting, save, table } from "./dom.js";
import { cellText, columnTexts, counted, percent } from "./format.js";

const TITLES = { answered: "Answer", empty: "Nothing matches", not_understood: "Not understood", error: "Error" };
const SURE = 0.5;
const LONG = 60;
const UNBROKEN = 24; // A column of texts up to this long is not wrapped.
const NARROW_COLUMNS = 3; // A table with more takes the page's whole width.

export function showAnswer(result, model) {
  const { total, reading } = result;
  const onlyParsed = result.status === "answered" && !total;
  const confidence = reading ? result.confidence : result.status === "answered" ? result.score : undefined;
  byId("answer-title").textContent = onlyParsed ? "Parsed" : TITLES[result.status];
  const headline = reading ?? (onlyParsed ? null : result.message);
  byId("reading").textContent = headline ?? "";
  byId("message").textContent = remarks(result, headline).filter(Boolean).join(". ");
  byId("result").classList.toggle("wide", result.columns.length > NARROW_COLUMNS);
  const badges = [
    result.domain && badge(`domain: ${result.domain}`),
    result.intent && badge(`intent: ${result.intent}`),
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

function remarks({ answer, total, message, segments, mongodb }, headline) {
  const noQuery = segments.length && !mongodb ? "No query was made: " : "";
  const cut = total > answer.length && `The first ${answer.length} are shown; the CSV has them all.`;
  return [message && message !== headline && noQuery + message, cut];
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
  const written = rows[0].map((_, at) => columnTexts(rows.map((row) => row[at])));
  const classes = written.map((column, at) => {
    if (numeric[at] && columns.length) return "number";
    return column.every((text) => text.length <= UNBROKEN) ? "unbroken" : "prose";
  });
  const texts = rows.map((_, row) => written.map((column) => column[row]));
  const isByName = numeric.filter(Boolean).length === 1 && named.includes(true) && columns.length <= NARROW_COLUMNS;
  if (rows.length < 2 || !isByName) return table(columns, texts, classes);
  const measured = numeric.indexOf(true);
  const drawn = bars(rows.map((row) => row[measured]));
  const beside = (row, cell) => row.toSpliced(measured + 1, 0, cell);
  return table(beside(columns, ""), texts.map((row, at) => beside(row, drawn[at])), beside(classes, "chart"));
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
