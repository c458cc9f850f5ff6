import { call, follow, get } from "../api.js";
import { address, count, dotted, el, fill, remember } from "../dom.js";
import { attempt, paperText, place, problem, quote, sentenceAddress } from "../parts.js";

export default async function paper({ root, asked, signal }) {
  const [about, sentences] = await Promise.all(["/api/paper", "/api/show"].map((path) => get(path, { paper: asked.id }, signal)));
  const elements = new Map();
  const [chosenPanel, citedPanel] = [el("div"), el("div")];
  let cited = [];
  let chosen = sentences.find(({ n }) => String(n) === asked.n);

  const choose = (sentence, reveal) => {
    elements.get(chosen?.n)?.removeAttribute("aria-current");
    if (chosen) elements.get(chosen.n).tabIndex = -1;
    elements.get(sentences[0].n).tabIndex = -1;
    chosen = sentence;
    const element = elements.get(sentence.n);
    element.setAttribute("aria-current", "true");
    element.tabIndex = 0;
    element.focus({ preventScroll: true });
    if (reveal) element.scrollIntoView({ block: reveal });
    remember({ n: sentence.n });
    fill(chosenPanel, el("h2", {}, place(sentence)), el("div.citing", {}, citing(cited, sentence)), pages(sentence));
  };
  const chooser = (sentence, reveal) => (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    choose(sentence, reveal);
  };
  // One stop for Tab; the arrow keys move from sentence to sentence.
  const draw = (sentence) => {
    const attributes = { href: sentenceAddress(sentence), tabindex: elements.size ? -1 : 0, draggable: "false", onclick: chooser(sentence) };
    return elements.set(sentence.n, el("a.sentence", attributes, sentence.text)).get(sentence.n);
  };
  const text = paperText(sentences, draw);
  text.addEventListener("keydown", (event) => {
    const step = !event.altKey && { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const next = step && sentences[sentences.indexOf(chosen) + step];
    if (next) choose(next, "nearest");
  });

  document.title = dotted(about.title, "Citance");
  const authors = about.authors.slice(0, 6).join(", ") + (about.authors.length > 6 ? " and others" : "");
  const action = (path, words) => el("a.button", { href: address(path, { paper: about.paper }) }, words);
  fill(
    root,
    el("h1", {}, about.title || about.paper),
    el("p.soft", {}, dotted(authors, about.year, about.doi, about.paper, count(about.sentence_count, "sentence"))),
    el("div.row", {}, action("/search", "Search in it"), action("/link", "Link a citation"), action("/evidence", "Weigh a claim")),
    el("div.sides", {}, text, el("aside.beside", { "aria-label": "The chosen sentence, and citations" }, chosenPanel, citedPanel)),
  );
  if (chosen) choose(chosen, "center");

  await attempt(citedPanel, async () => {
    ({ rows: cited } = await follow(await get("/api/cited", { paper: about.paper, wait: false }, signal), citedPanel, signal));
    for (const row of cited) {
      elements.get(row.n)?.style.setProperty("--shade", 0.3 + (0.7 * row.citation_count) / cited[0].citation_count);
      elements.get(row.n)?.prepend(el("span.badge", {}, `${row.citation_count}× ${row.facet ?? ""}`));
    }
    if (chosen) fill(chosenPanel.querySelector(".citing"), citing(cited, chosen));
    const entry = (row) => {
      const own = sentences.find(({ n }) => n === row.n);
      const words = el("a.plain", { href: sentenceAddress(row), onclick: chooser(own, "center") }, row.text);
      return el("p.card.prose", {}, el("span.badge", {}, `${row.citation_count}× ${row.facet ?? ""}`), words);
    };
    const none = el("p.soft", {}, "No other paper in the library cites this one. Choose a sentence to see where it stands.");
    fill(citedPanel, el("h2", {}, "What it is cited for"), cited.length ? cited.map(entry) : none);
  });
}

function citing(cited, sentence) {
  const row = cited.find(({ n }) => n === sentence.n);
  const title = row && el("h3", {}, `Cited ${count(row.citation_count, "time")}, for its ${row.facet}`);
  return row && el("div.card", {}, title, row.citations.map((citation) => quote(citation, citation.paper)));
}

// The pages that a sentence stands on, each opening full size.
function pages(sentence) {
  return [...new Set(sentence.boxes.map((box) => box.page))].map((page) => {
    const source = address("/api/page", { paper: sentence.paper, n: sentence.n, page });
    const onerror = () => call(source).catch((error) => opener.replaceWith(problem(error)));
    const picture = el("img.page", { alt: `Page ${page}, with the sentence marked`, onerror });
    const opener = el("a", { href: source, target: "_blank" }, picture);
    // Stepping quickly through sentences should not draw a page for each.
    setTimeout(() => picture.isConnected && picture.setAttribute("src", source), 120);
    return opener;
  });
}
