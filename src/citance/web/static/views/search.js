import { get } from "../api.js";
import { address, dotted, el, fill } from "../dom.js";
import { attempt, choice, field, form, heading, highlighted, methodChoice, paperField, paperLink, place, sentenceAddress, submit } from "../parts.js";

const PAGE = 10;

export default function search({ root, asked, about, signal }) {
  const results = el("div", { "aria-live": "polite" });
  root.className = "narrow";
  fill(
    root,
    heading("Search the library", "Sentences, ranked with the help of their papers. Put an exact phrase in double quotes."),
    form(
      "/search",
      field("Words", "q", { type: "search", required: true, maxlength: about.limits.max_text }, "main"),
      submit("Search"),
      paperField("Only in the paper"),
      field("Only in sections called", "section", { placeholder: "Results" }),
      choice("Show", "by", [["", "Sentences"], ["paper", "Papers"]]),
      methodChoice("Method", "method", about.methods, "bm25"),
    ),
    results,
  );
  if (!asked.q) return;
  const { q, paper, section, by, method } = asked;
  const page = Math.max(1, parseInt(asked.page) || 1);
  const offset = (page - 1) * PAGE;
  fill(results, el("p.soft", {}, "Searching…"));
  return attempt(results, async () => {
    const hits = await get("/api/search", { q, paper, section, by, method, offset, k: PAGE + 1, context: true }, signal);
    const turn = (to, words) => el("a.button", { href: address("/search", { ...asked, page: to }) }, words);
    const hasMore = hits.length > PAGE && offset + PAGE <= about.limits.max_offset;
    fill(
      results,
      hits.length ? hits.slice(0, PAGE).map(card) : el("p", {}, "No results. Try fewer or other words, or take away a filter."),
      el("nav.row", { "aria-label": "Pages" }, page > 1 && turn(page - 1, "← Previous"), hasMore && turn(page + 1, "Next →")),
    );
  });
}

function card(hit) {
  const around = (text) => text && el("span.around", {}, text);
  const before = hit.before?.length > 140 ? `…${hit.before.slice(-120).replace(/^\S*/, "")}` : hit.before;
  const after = hit.after?.length > 140 ? `${hit.after.slice(0, 120).replace(/\S*$/, "")}…` : hit.after;
  return el(
    "article.card",
    {},
    el("h3", {}, paperLink(hit.paper, hit.title)),
    el("p.prose", {}, around(before), " ", el("a.plain", { href: sentenceAddress(hit) }, highlighted(hit)), " ", around(after)),
    el("p.soft", {}, el("a", { href: sentenceAddress(hit) }, dotted(hit.paper, place(hit))), ` · rank ${hit.rank} · ${hit.method} ${hit.score.toFixed(2)}`),
  );
}
