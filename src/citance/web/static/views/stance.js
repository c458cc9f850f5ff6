import { ask } from "../api.js";
import { el, fill, percent, signed } from "../dom.js";
import { area, attempt, choice, field, form, heading, methodChoice, quote, sides, submit, sure, why } from "../parts.js";

export default function stance({ root, asked, about, signal }) {
  const results = el("div");
  fill(
    root,
    heading("Pro and Con", "Give a topic, and the library's sentences on it are sorted by side. Or give claims of your own."),
    form(
      "/stance",
      field("Topic", "topic", { required: true, placeholder: "We should ban boxing" }, "wide"),
      area("Your own claims, one a line (optional)", "claims"),
      field("The topic is about", "target", { placeholder: "Read from the topic" }),
      choice("and is", "sentiment", [["", "Read from the topic"], ["1", "For it"], ["-1", "Against it"]]),
      methodChoice("Method", "method", about.stance_methods, "combined"),
      submit("Sort"),
    ),
    results,
  );
  if (!asked.topic) return;
  const { topic, target, method } = asked;
  const claims = (asked.claims ?? "").split(/\r?\n/).filter((line) => line.trim());
  return attempt(results, async () => {
    const rows = await ask("/api/stance", { topic, claims, target, method, sentiment: Number(asked.sentiment) || null }, results, signal);
    if (!rows.length) return fill(results, el("p", {}, "Nothing in the library takes a side on this topic."));
    const sureness = (row) => Math.abs(row.score);
    const having = (side) => rows.filter((row) => row.stance === side).sort((a, b) => sureness(b) - sureness(a));
    const read = rows[0].explanation.topic;
    fill(
      results,
      el("p.soft", {}, `The topic is read as ${read.sentiment > 0 ? "for" : "against"} “${read.target}”.`),
      sides([{ title: "✓ Pro", tone: "pro", rows: having("pro") }, { title: "✗ Con", tone: "con", rows: having("con") }], sureness, card),
    );
  });
}

function card(row) {
  return el(
    "article.card.toned",
    {},
    row.sentence ? quote(row.sentence, row.sentence.paper) : el("p.prose", {}, row.claim),
    el("p.soft", {}, sure(Math.abs(row.score)), row.explanation.note && `. ${row.explanation.note}`),
    why(reasons(row.explanation)),
  );
}

function reasons({ target, sentiment_words: words, anchors, consistency, cue_corpus: hasCues, nli = [] }) {
  const word = (term) => `${[...term.shifters, term.word].join(" … ")} ${signed(term.polarity * term.weight)}`;
  const cues = anchors?.cue_counts;
  const counts = cues?.near ? `${cues.near} near each other: ${cues.consistent} alike, ${cues.contrastive} opposed` : "none";
  return [
    ["Target", target ?? "none found"],
    ["Sentiment words", words.map(word).join(", ") || "none"],
    ["Anchor pair", anchors ? `“${anchors.claim}” and “${anchors.topic}”, by ${anchors.measure}` : "none"],
    ["Cue counts", hasCues || cues?.near ? counts : "the library has no cue corpus"],
    ["Targets agree", signed(consistency)],
    ...nli.map((row) => ["Inference", `“${row.hypothesis}” follows ${percent(row.entailment)}, is contradicted ${percent(row.contradiction)}`]),
  ];
}
