// Teaching: pick an alternative, give a word a meaning, give a form, or forget. The question is then asked again.

import { get, post } from "./api.js";
import { badge, byId, code, element, notify, quietButton, reporting } from "./dom.js";
import { percent } from "./format.js";
import { listedModels } from "./models.js";

const [wordForm, funqlForm] = [byId("teach-word"), byId("teach-form")];

export function showTeaching(result, model, askAgain) {
  const change = (path, fields, outcome) =>
    reporting("teach-notice", async () => {
      const changed = await post(path, { ...fields(), model });
      await askAgain();
      notify("teach-notice", outcome(changed), "good");
      if (document.activeElement === document.body) byId("question").focus({ preventScroll: true });
    });
  const teach = (fields) =>
    change("teach", fields, (taught) => `“${taught.word ?? taught.question}” now means: ${taught.reading}`);
  const forget = (text) => change("forget", () => ({ text }), () => `Forgot “${text}”.`);
  const { question, alternatives, unplaced } = result;

  const others = alternatives.map(({ funql, reading, confidence }) => {
    const button = quietButton("Use this", teach(() => ({ question, funql })), `Use this: ${reading}`);
    button.dataset.writes = "";
    return element("li", {}, element("span", { title: funql }, reading), badge(percent(confidence)), button);
  });
  byId("alternatives").replaceChildren(...others);
  byId("others").hidden = !others.length;

  // A classifier's domain need not have a model. Only a parse has a score.
  const teachable = listedModels().includes(model) && !("score" in result);
  byId("teaching").hidden = !teachable;
  byId("advice").hidden = !teachable || result.status !== "not_understood";
  wordForm.reset();
  wordForm.elements.word.value = unplaced[0] ?? "";
  wordForm.onsubmit = teach(() => Object.fromEntries(new FormData(wordForm)));
  wordForm.elements.means.onfocus = () => listMeanings(model).catch(() => {}); // They are only hints.
  funqlForm.elements.funql.value = result.funql ?? "";
  funqlForm.onsubmit = teach(() => ({ question, funql: funqlForm.elements.funql.value }));
  if (teachable) listLessons(model, forget).catch((problem) => notify("teach-notice", problem.message, "bad"));
}

async function listMeanings(model) {
  const { classes, properties, definitions } = await get("schema", model);
  const names = Object.keys({ ...classes, ...properties, ...definitions });
  byId("meanings").replaceChildren(...names.map((value) => element("option", { value })));
}

async function listLessons(model, forget) {
  const lessons = await get("lessons", model);
  const items = lessons.reverse().map((lesson) => {
    const text = lesson.word ?? lesson.question;
    const line = element("span", {}, `${text} → `, code(lesson.means ?? lesson.funql));
    return element("li", {}, line, quietButton("Forget", forget(text), `Forget ${text}`));
  });
  byId("lesson-count").textContent = `Lessons (${lessons.length})`;
  byId("lessons").replaceChildren(...items);
}
