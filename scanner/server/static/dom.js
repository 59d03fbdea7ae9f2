// Making elements. Strings only ever become text nodes, so no label can turn into markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return made;
}

export const code = (text) => element("code", {}, text);
export const badge = (text, tone = "") => element("span", { className: `badge ${tone}` }, text);
export const quietButton = (text, onclick, ariaLabel = null) =>
  element("button", { type: "button", className: "quiet", onclick, ariaLabel }, text);

/** A table that scrolls by itself. `classes` has a class name for each column. */
export function table(titles, rows, classes = []) {
  const line = (tag, cells) =>
    element("tr", {}, cells.map((cell, at) => element(tag, { className: classes[at] ?? "" }, cell)));
  const head = titles.length > 0 && element("thead", {}, line("th", titles));
  const body = element("tbody", {}, rows.map((row) => line("td", row)));
  return element("div", { className: "scroll table", tabIndex: 0 }, element("table", {}, head, body));
}

export function notify(id, text = "", tone = "") {
  Object.assign(byId(id), { textContent: text, className: `notice ${tone}` });
}

/** An event handler whose failure is shown in the notice `id`. */
export function reporting(id, work) {
  return async (event) => {
    event?.preventDefault();
    notify(id);
    try {
      await work(event);
    } catch (problem) {
      notify(id, problem.message, "bad");
    }
  };
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const SMALLEST = 0.75; // A drawing shrinks this far to fit, and then scrolls.

/** Puts the server's SVG in the element `id`, and has the button `saver` download it. */
export function showDrawing(id, saver, svg) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  byId(id).replaceChildren(drawing);
  const width = Number(drawing.getAttribute("width"));
  Object.assign(drawing.style, { maxWidth: `${width}px`, minWidth: `${SMALLEST * width}px` });
  byId(saver).onclick = () => save(new Blob([svg], { type: "image/svg+xml" }), `${id}.svg`);
  return drawing;
}

/** A text, with `mark(words, item)` in place of each item's span. Spans count code points. */
export function* marked(text, items, mark) {
  const letters = [...text];
  let end = 0;
  for (const item of items.toSorted((a, b) => a.span[0] - b.span[0])) {
    if (item.span[0] < end) continue;
    yield* [letters.slice(end, item.span[0]).join(""), mark(letters.slice(...item.span).join(""), item)];
    end = item.span[1];
  }
  yield letters.slice(end).join("");
}

/** The files chosen in an input, which is cleared so that the same ones can be chosen again. */
export function takeFiles(input) {
  const files = [...input.files];
  input.value = "";
  return files;
}
