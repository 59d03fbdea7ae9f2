// The Ask view: sends a question, and hands the result to the parts that show it.

import { showAnswer } from "./answer.js";
import { get, post } from "./api.js";
import { byId, element, notify, reporting } from "./dom.js";
import { showExports } from "./exports.js";
import { chosenModel, onlyParses, onModelChange } from "./models.js";
import { showStructure } from "./structure.js";
import { showTeaching } from "./teach.js";
import { showTrees } from "./trees.js";

let latest = 0; // A slow answer must not replace that of a later question.

export async function ask(question) {
  const [turn, chosen] = [++latest, chosenModel()];
  byId("question").value = question;
  setBusy(true);
  notify("teach-notice");
  const result = await post("explain", { question, model: chosen }).catch((problem) => problem);
  if (turn !== latest) return;
  const failed = result instanceof Error;
  notify("ask-notice", failed ? result.message : "", "bad");
  setBusy(false);
  byId("result").hidden = failed;
  byId("welcome").hidden = true;
  if (failed) return;
  const model = chosen ?? result.domain ?? null;
  showAnswer({ ...result, ...result.named }, model);
  showTeaching(result, model, () => ask(question));
  showStructure(result);
  byId("explanation").hidden = !result.exports;
  byId("derivation").hidden = !result.svg;
  if (result.svg) showTrees(result);
  if (result.exports) showExports(result.exports);
}

function setBusy(busy) {
  byId("submit").ariaBusy = byId("result").ariaBusy = String(busy);
}

async function reset() {
  const model = chosenModel();
  latest++;
  setBusy(false);
  byId("result").hidden = true;
  byId("welcome").hidden = onlyParses();
  byId("question").placeholder = onlyParses() ? "Type a sentence" : "Ask a question";
  byId("submit").textContent = onlyParses() ? "Parse" : "Ask";
  byId("suggestions").replaceChildren();
  const questions = await get("suggestions", model).catch(() => []); // They are only hints.
  const chips = questions.map((question) => element("button", { onclick: () => ask(question) }, question));
  if (model === chosenModel()) byId("suggestions").replaceChildren(...chips);
}

byId("ask").onsubmit = reporting("ask-notice", () => ask(byId("question").value));
onModelChange(reporting("ask-notice", reset));
