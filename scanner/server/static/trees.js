// The question's words, the two trees, and the actions that built them, a step at a time.

import { byId, element, marked, showDrawing } from "./dom.js";

const slider = byId("step");
let steps = [];

export function showTrees({ question, links, svg, actions }) {
  const drawing = showDrawing("trees", "svg", svg);
  byId("derivation-title").textContent = links.length ? "From words to symbols" : "The form’s tree";
  byId("words").hidden = !links.length;
  byId("words").replaceChildren(...markedWords(question, links, drawing));
  steps = actions;
  const items = actions.map(({ action }, at) => element("li", { onclick: () => showStep(at + 1) }, action));
  byId("actions").replaceChildren(...items);
  slider.max = actions.length;
  showStep(actions.length);
}

/** The question, with each linked word in the colours of its node. */
function markedWords(question, links, drawing) {
  const rowOf = ({ node }) => drawing.querySelector(`[data-node="${node}"]`);
  return marked(question, links.filter((link) => link.span && rowOf(link)), (words, link) => {
    const mark = element("mark", { title: link.symbol }, words);
    mark.style.color = rowOf(link).querySelector("text").getAttribute("fill");
    mark.style.background = rowOf(link).querySelector("rect").getAttribute("fill");
    return mark;
  });
}

function showStep(wanted) {
  const count = Math.min(Math.max(wanted, 1), steps.length);
  const { action, node, stack } = steps[count - 1];
  const built = Math.max(...steps.slice(0, count).map((step) => step.node));
  Object.assign(slider, { value: count, ariaValueText: action });
  byId("step-count").textContent = `${count} of ${steps.length}`;
  [...byId("actions").children].forEach((item, at) => (item.ariaCurrent = at === count - 1 ? "step" : null));
  byId("parse-stack").replaceChildren(...stack.map((item) => element("li", {}, item)));
  byId("trees").querySelectorAll("[data-node]").forEach((row, at) => {
    row.classList.toggle("ahead", at > built);
    row.classList.toggle("current", at === node && count < steps.length);
  });
}

slider.oninput = () => showStep(slider.valueAsNumber);
byId("step-back").onclick = () => showStep(slider.valueAsNumber - 1);
byId("step-on").onclick = () => showStep((slider.valueAsNumber % steps.length) + 1);
