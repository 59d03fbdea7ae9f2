// The Build view: upload, review, train, try and download.

import { download, get, post, put, remove } from "./api.js";
import { shownBuild as shown, showStatus } from "./build_status.js";
import { byId, notify, reporting, save, takeFiles } from "./dom.js";
import { chooseModel, listModels } from "./models.js";
import { schemaCards } from "./schema.js";

const POLL_MILLISECONDS = 400;
const domain = byId("domain").elements.text;
const path = (rest = "") => `builds/${shown().id}${rest}`;
const filePath = (name) => path(`/files/${encodeURIComponent(name)}`);
const show = (build) => showStatus(build, (rest) => reporting("upload-notice", () => removeFile(rest)));

async function removeFile(name) {
  show(await (await remove(name === null ? path("/examples") : filePath(name))).json());
  await review("upload-notice");
}

/** A failure leaves the domain file open to correction. */
async function review(notice) {
  byId("guesses").replaceChildren();
  byId("review").hidden = !shown().files.length;
  byId("correction").hidden = shown().kind !== "kb";
  if (!shown().files.length) return;
  notify(notice, "Reading the files…");
  const found = await post(path("/review"));
  byId("guesses").replaceChildren(...schemaCards(found.schema));
  domain.value = domain.defaultValue = found.domain ?? "";
  notify(notice);
  byId("training").hidden = false;
}

async function applyDomain() {
  show(await put(filePath("domain.toml"), new Blob([domain.value])));
  await review("review-notice");
}

async function follow() {
  const { id } = shown();
  while (shown()?.state === "training") {
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    const build = shown()?.id === id && (await get(path()));
    if (shown()?.id !== id) return;
    if (build.state === "ready") await listModels();
    show(build);
  }
}

/** After a reload, go on with the newest build. */
export const showBuild = reporting("upload-notice", async () => {
  if (shown()) return;
  show((await get("builds")).at(-1) ?? null);
  if (shown()?.state === "training") await follow();
  if (shown()) await review("upload-notice");
});

byId("build-files").onchange = reporting("upload-notice", async ({ target }) => {
  const files = takeFiles(target);
  if (!shown()) show(await post("builds", { kind: byId("kinds").querySelector(":checked").value }));
  for (const file of files) {
    notify("upload-notice", `Uploading ${file.name}…`);
    show(await put(filePath(file.name), file));
  }
  await review("upload-notice");
});
byId("build-examples").onchange = reporting("train-notice", async ({ target }) => {
  show(await put(path("/examples"), target.files[0]));
});
byId("domain").onsubmit = reporting("review-notice", applyDomain);
byId("train").onsubmit = reporting("train-notice", async ({ target }) => {
  const { parser, ...numbers } = Object.fromEntries([...new FormData(target)].filter(([, value]) => value));
  const settings = Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, Number(value)]));
  if (domain.value !== domain.defaultValue) await applyDomain();
  show(await post(path("/train"), { parser, ...settings }));
  await follow();
});
byId("cancel").onclick = reporting("train-notice", async () => show(await post(path("/cancel"))));
byId("try").onclick = () => {
  chooseModel(shown().id);
  byId("question").value = "";
  location.hash = "#ask";
};
byId("download").onclick = reporting("built-notice", async () => {
  save(await download("GET", path("/model.zip")), "model.zip");
});
byId("discard").onclick = reporting("upload-notice", async () => {
  if (shown().has_model && !confirm("Discard the built model, and what was taught to it?")) return;
  await remove(path()).catch((problem) => problem.status === 404 || Promise.reject(problem));
  domain.value = domain.defaultValue = "";
  show(null);
  await listModels();
});
byId("kinds").onchange = () => show(null);
