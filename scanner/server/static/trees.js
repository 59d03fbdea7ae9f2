// The question's words, the two trees, and the actions that built them, a step at a time.

import { byId, element, save } from "./dom.js";

const SMALLEST = 0.75; // A drawing shrinks this far to fit, and then scrolls.
const slider = byId("step");
let steps = [];

export function showTrees({ question, links, svg, actions }) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  byId("trees").replaceChildren(drawing);
  const width = Number(drawing.getAttribute("width"));
  Object.assign(drawing.style, { maxWidth: `${width}px`, minWidth: `${SMALLEST * width}px` });
  byId("svg").onclick = () => save(new Blob([svg], { type: "image/svg+xml" }), "trees.svg");
  byId("words").replaceChildren(...markedWords(question, links, drawing));
  steps = actions;
  const items = actions.map(({ action }, at) => element("li", { onclick: () => showStep(at + 1) }, action));
  byId("actions").replaceChildren(...items);
  slider.max = actions.length;
  showStep(actions.length);
}

/** The question, with each linked word in the colours of its node. Spans count code points. */
function* markedWords(question, links, drawing) {
  const letters = [...question];
  let end = 0;
  for (const { span, node, symbol } of links.filter((link) => link.span).sort((a, b) => a.span[0] - b.span[0])) {
    const row = drawing.querySelector(`[data-node="${node}"]`);
    if (span[0] < end || !row) continue;
    const mark = element("mark", { title: symbol }, letters.slice(...span).join(""));
    mark.style.color = row.querySelector("text").getAttribute("fill");
    mark.style.background = row.querySelector("rect").getAttribute("fill");
    yield* [letters.slice(end, span[0]).join(""), mark];
    end = span[1];
  }
  yield letters.slice(end).join("");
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
