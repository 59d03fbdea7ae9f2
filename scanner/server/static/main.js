// Starts the page, and shows the view that the address names.

import { keepToken } from "./api.js";
import "./ask.js";
import { showBuild } from "./build.js";
import { byId, reporting } from "./dom.js";
import "./evaluate.js";
import { listModels, onModelChange } from "./models.js";
import { showSchema } from "./schema.js";

const OPENERS = { ask: () => byId("question").focus(), schema: showSchema, evaluate: () => {}, build: showBuild };

function showView() {
  const wanted = location.hash.slice(1);
  const name = Object.hasOwn(OPENERS, wanted) ? wanted : "ask";
  for (const view of document.querySelectorAll("[data-view]")) view.hidden = view.dataset.view !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  OPENERS[name]();
}

const start = reporting("page-notice", async (submitted) => {
  if (submitted) keepToken(submitted.target.elements.token.value.trim());
  try {
    await listModels();
  } catch (problem) {
    if (problem.status !== 401) throw problem;
    byId("unlock").hidden = false;
    byId("unlock").elements.token.select();
    if (submitted) throw new Error("That is not the server’s token.");
    return;
  }
  byId("unlock").hidden = true;
  addEventListener("hashchange", showView);
  onModelChange(() => location.hash === "#schema" && showSchema());
  showView();
});

byId("unlock").onsubmit = start;
start();
