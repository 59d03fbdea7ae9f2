// The model picker: the served models, and those built here.

import { get } from "./api.js";
import { byId, element } from "./dom.js";
import { shortened } from "./format.js";

const picker = byId("model");
let withoutKB = [];

/** The chosen model's name, or null where the classifier is to choose. */
export const chosenModel = () => picker.value || null;
export const onlyParses = () => withoutKB.includes(picker.value);
export const listedModels = () => [...picker.options].map((option) => option.value).filter(Boolean);
export const onModelChange = (listener) => picker.addEventListener("change", listener);

export function requireModel() {
  if (!picker.value) throw new Error("Choose one of the models, at the top of the page.");
  return picker.value;
}

export function chooseModel(name) {
  picker.value = name;
  picker.dispatchEvent(new Event("change"));
}

export async function listModels() {
  const { models, read_only: readOnly } = await get("models");
  const builds = readOnly ? [] : await get("builds");
  withoutKB = models.filter((model) => !model.has_kb).map((model) => model.name);
  const options = [
    ...(models.every((model) => model.routed) ? [["", "Automatic"]] : []),
    ...models.map(({ name }) => [name, name]),
    ...builds.filter((b) => b.has_model).map((b) => [b.id, `Built: ${shortened(b.files.join(", "), 28)}`]),
  ];
  const before = picker.options.length ? picker.value : null;
  picker.replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
  document.body.classList.toggle("read-only", readOnly);
  if (options.some(([value]) => value === before)) picker.value = before;
  else chooseModel(options[0][0]);
}
