import { ask } from "../api.js";
import { el, fill, percent } from "../dom.js";
import { attempt, choice, field, form, heading, paperField, paperLink, quote, sides, submit, sure, why } from "../parts.js";

export default function evidence({ root, asked, about, signal }) {
  const results = el("div");
  fill(
    root,
    heading("Who agrees, and who disagrees?", "A model sorts the papers, and it errs both ways. Read the sentences before you rely on a verdict."),
    form(
      "/evidence",
      field("A factual claim", "claim", { required: true, maxlength: about.limits.max_text }, "widest"),
      paperField("Only the paper"),
      choice("At most", "k", [["", "5 papers"], ["10", "10 papers"], ["20", "20 papers"]]),
      submit("Weigh"),
    ),
    results,
  );
  if (!asked.claim) return;
  return attempt(results, async () => {
    const rows = await ask("/api/evidence", { text: asked.claim, paper: asked.paper, k: Number(asked.k ?? 5) }, results, signal);
    if (!rows.length) return fill(results, el("p", {}, "Nothing relevant to this claim was found in the library."));
    const having = (verdict) => rows.filter((row) => row.verdict === verdict);
    const groups = [
      { title: "✓ For", tone: "supports", rows: having("supports") },
      { title: "✗ Against", tone: "contradicts", rows: having("contradicts") },
    ];
    const unclear = having("unclear");
    fill(
      results,
      sides(groups, (row) => row.confidence, card),
      unclear.length > 0 && el("section.unclear", {}, el("h2.tone", {}, `? Unclear (${unclear.length})`), el("div.sides", {}, unclear.map(card))),
    );
  });
}

function card(row) {
  const { supports, contradicts, unclear } = row.probabilities;
  return el(
    "article.card.toned",
    {},
    el("h3", {}, paperLink(row.paper, row.title)),
    el("p.soft", {}, row.verdict === "unclear" ? `for ${percent(supports)}, against ${percent(contradicts)}` : sure(row.confidence)),
    row.sentences.map((sentence) => quote(sentence)),
    why([
      ["Claim as read", row.claim],
      ["Probabilities", `for ${percent(supports)}, against ${percent(contradicts)}, unclear ${percent(unclear)}`],
      ["Read", `the sentences above, which a re-ranker chose from those that ${row.method} found`],
    ]),
  );
}
