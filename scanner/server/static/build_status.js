// Makes the Build view show a build's status, as the server gave it.

import { byId, element, notify, quietButton } from "./dom.js";
import { percent } from "./format.js";

const HINTS = {
  kb: "CSV, TSV, Excel, SQLite, RDF or Prolog facts, with domain.toml and lexicon.tsv if you have them; or a zip",
  lists: "A .txt file for each type, named after it, with a term on each line; or a zip of them",
};
const OUTCOMES = { ready: ["The parser is ready.", "good"], cancelled: ["Training was cancelled."] };
let shown = null;

export const shownBuild = () => shown;

/** `remover` gives the handler that removes a file, by its name or, for the examples, by null. */
export function showStatus(build, remover) {
  shown = build;
  const training = build?.state === "training";
  for (const radio of byId("kinds").querySelectorAll("input")) {
    if (build) radio.checked = radio.value === build.kind;
    if (radio.checked) byId("upload-hint").textContent = HINTS[radio.value];
    radio.disabled = Boolean(build);
  }
  const chip = (text, name) => element("li", {}, text, quietButton("×", remover(name), `Remove ${text}`));
  const chips = (build?.files ?? []).map((name) => chip(name, name));
  byId("files").replaceChildren(...chips, ...(build?.examples ? [chip("your examples", null)] : []));
  byId("discard").hidden = !build;
  byId("built").hidden = !build?.has_model;
  if (!build) byId("review").hidden = byId("training").hidden = true;
  else if (build.state !== "new") byId("training").hidden = false;
  Object.assign(byId("training-options"), { hidden: build?.kind === "lists", disabled: training });
  showProgress(build ?? {}, training);
}

function showProgress({ state, message, done, total, has_model: hasModel }, training) {
  const [start, cancel, bar] = ["start", "cancel", "progress"].map(byId);
  const focused = [start, cancel].includes(document.activeElement);
  Object.assign(start, { hidden: training, textContent: hasModel ? "Build again" : "Build" });
  cancel.hidden = bar.hidden = !training;
  if (focused) (training ? cancel : start).focus();
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
  const stage = !total ? "Preparing…" : done === total ? "Saving…" : percent(done / total);
  byId("progress-text").textContent = training ? stage : "";
  notify("train-notice", ...(state === "failed" ? [message, "bad"] : (OUTCOMES[state] ?? [])));
}
