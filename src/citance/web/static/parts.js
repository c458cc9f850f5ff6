// What several views show.

import { get } from "./api.js";
import { address, dotted, el, fill, go, parameters, percent, remember } from "./dom.js";

export const heading = (title, hint) => [el("h1", {}, title), el("p.soft", {}, hint)];
export const problem = (error) => el("p.problem", { role: "alert" }, error.message);
export const facts = (pairs) => el("dl", {}, pairs.filter(Boolean).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
// No model is certain, so rounding must not say so.
export const sure = (confidence) => `confidence ${confidence > 0.99 ? "over 99%" : percent(confidence)}`;
export const why = (pairs) => el("details", {}, el("summary", {}, "Why"), facts(pairs));
export const sentenceAddress = (sentence) => address("/paper", { id: sentence.paper, n: sentence.n });
export const paperLink = (id, title) => el("a", { href: address("/paper", { id }) }, title);

export function table(headings, rows) {
  return el("table", {}, el("thead", {}, el("tr", {}, headings.map((name) => el("th", { scope: "col" }, name)))), el("tbody", {}, rows));
}

// Runs `work`, and shows its error in `place` if it has one.
export async function attempt(place, work) {
  try {
    await work();
  } catch (error) {
    if (error.name !== "AbortError") fill(place, problem(error));
  }
}

export function place(sentence) {
  const page = sentence.page && `p. ${sentence.page_label ?? sentence.page}`;
  return dotted(page || `sentence ${sentence.n}`, sentence.section?.split(" > ")[0]);
}

export function quote(sentence, source = "") {
  return el("p.prose", {}, sentence.text, " ", el("a.place", { href: sentenceAddress(sentence) }, dotted(source, place(sentence))));
}

export function highlighted({ text, highlights }) {
  const characters = [...text]; // the offsets count code points
  let at = 0;
  const pieces = highlights.map(([start, end]) => {
    const before = characters.slice(at, start).join("");
    at = end;
    return [before, el("mark", {}, characters.slice(start, end).join(""))];
  });
  return [pieces, characters.slice(at).join("")];
}

// A form whose fields are the address's parameters.
export function form(path, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    go(address(path, Object.fromEntries(new FormData(event.target))));
  };
  return el("form", { onsubmit }, fields);
}

export const submit = (words) => el("button", { type: "submit" }, words);

export function field(label, name, attributes = {}, width = "grow") {
  return el(`label.${width}`, {}, label, el("input", { name, value: parameters()[name] ?? "", autocomplete: "off", ...attributes }));
}

export function area(label, name, attributes = {}) {
  return el("label.wide", {}, label, el("textarea", { name, rows: 2, ...attributes }, parameters()[name] ?? ""));
}

export function choice(label, name, options) {
  const chosen = parameters()[name];
  const all = chosen && !options.some(([value]) => value === chosen) ? [...options, [chosen, chosen]] : options;
  const items = all.map(([value, words]) => el("option", { value, selected: value === chosen }, words));
  return el("label", {}, label, el("select", { name, "aria-label": label }, items));
}

export function methodChoice(label, name, methods, first) {
  const single = methods.filter((method) => !["linear", "filter", "rrf", first].includes(method));
  return choice(label, name, [["", first], ...single.map((method) => [method, method])]);
}

// A field that suggests the library's papers.
export function paperField(label, attributes = {}) {
  const list = el("datalist", { id: "papers" });
  const suggest = async ({ target }) => {
    const typed = target.value;
    const papers = await get("/api/papers", { q: typed, limit: 30 }).catch(() => []);
    if (typed === target.value) fill(list, papers.map((paper) => el("option", { value: paper.paper }, paper.title)));
  };
  return [field(label, "paper", { list: "papers", placeholder: "Id, DOI or part of a title", onfocus: suggest, oninput: suggest, ...attributes }), list];
}

export function dropZone(words, hint, limits, notices, send) {
  const take = (files) =>
    attempt(notices, async () => {
      if (files.length > limits.max_files || files.reduce((sum, file) => sum + file.size, 0) > limits.max_upload_bytes) {
        throw new Error(`At most ${limits.max_files} files and ${limits.max_upload_bytes / 2 ** 20} MB at once. For more, use citance add.`);
      }
      const body = new FormData();
      for (const file of files) body.append("files", file);
      input.value = "";
      if (files.length) {
        fill(notices, el("p.soft", { role: "status" }, "Sending…"));
        await send(body);
      }
    });
  const input = el("input", { type: "file", multiple: true, onchange: () => take([...input.files]) });
  const zone = el("label.drop", {}, el("strong", {}, words), " or choose from your computer", el("p.soft", {}, hint), input);
  for (const name of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(name, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", name === "dragover");
      if (name === "drop") take([...event.dataTransfer.files]);
    });
  }
  return zone;
}

// Two groups of cards side by side, under a slider that hides the less sure ones.
export function sides(groups, confidence, card) {
  const slider = el("input", { type: "range", min: 0, max: 100, step: 5, value: parameters().min ?? 0 });
  const [shown, columns] = [el("output"), el("div.sides")];
  const cards = new Map(groups.flatMap(({ rows }) => rows).map((row) => [row, card(row)]));
  const draw = () => {
    const least = slider.value / 100;
    const hidden = [...cards.keys()].filter((row) => confidence(row) < least).length;
    shown.textContent = percent(least) + (hidden ? `, which hides ${hidden}` : "");
    const column = ({ title, tone, rows }) => {
      const kept = rows.filter((row) => confidence(row) >= least);
      const body = kept.length ? kept.map((row) => cards.get(row)) : el("p.soft", {}, "None.");
      return el(`section.${tone}`, {}, el("h2.tone", {}, `${title} (${kept.length})`), body);
    };
    fill(columns, groups.map(column));
  };
  slider.addEventListener("input", draw);
  slider.addEventListener("change", () => remember({ min: Number(slider.value) || null }));
  draw();
  return [el("label.slider", {}, "Least confidence", slider, shown), columns];
}

// A paper's sentences under their headings. `draw` makes the element of each.
export function paperText(sentences, draw, level = "h2") {
  const text = el("div.text.prose");
  let [section, paragraph, length] = [undefined, null, 0];
  for (const sentence of sentences) {
    const begins = sentence.section !== section;
    if (begins && sentence.section) text.append(el(level, {}, sentence.section.replaceAll(" > ", " › ")));
    // A library does not keep paragraphs, so a long run is broken where it gets hard to read.
    if (begins || length > 900) [paragraph, length] = [text.appendChild(el("p")), 0];
    paragraph.append(draw(sentence), " ");
    [section, length] = [sentence.section, length + sentence.text.length];
  }
  return text;
}
