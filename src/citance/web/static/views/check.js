import { follow, get, start } from "../api.js";
import { address, count, dotted, el, fill, go } from "../dom.js";
import { attempt, dropZone, heading, paperLink, quote, sure } from "../parts.js";

const VERDICTS = { contradicts: "✗ Doubtful", unclear: "? Unclear", supports: "✓ Supported" };

export default function check({ root, asked, about, signal }) {
  const results = el("div");
  const send = async (files) => go(address("/check", { job: (await start("/api/check", files)).id }));
  fill(
    root,
    heading("Do my citations say what I claim?", "Each citation is weighed against the cited paper, if the library has it. The manuscript is not kept."),
    !asked.job && dropZone("Drop a manuscript here", "PDF, DOCX, JATS or text; or LaTeX or Markdown together with its .bib", about.limits, results, send),
    asked.job && el("p", {}, el("a", { href: "/check" }, "Check another manuscript")),
    results,
  );
  if (!asked.job) return;
  return attempt(results, async () => {
    const job = await follow(await get(`/api/jobs/${encodeURIComponent(asked.job)}`, {}, signal), results, signal);
    fill(results, job.rows.length ? report(job) : el("p", {}, `No citation and no reference list were found in ${job.title}.`));
  });
}

function report({ id, title, rows }) {
  const judged = rows.filter((row) => row.sentences.length);
  const tally = ([verdict, words]) => el(`span.tone.${verdict}`, {}, `${words}: ${judged.filter((row) => row.verdict === verdict).length}`);
  const download = (name, words) => el("a.button", { href: `/api/jobs/${id}/${name}`, download: true }, words);
  const references = (test) => [...new Set(rows.filter((row) => row.reference && test(row)).map((row) => row.reference))];
  return [
    el("h2", {}, title, " ", el("span.soft", {}, `${count(judged.length, "citation")} checked`)),
    el("div.row", {}, Object.entries(VERDICTS).map(tally), el("span.end"), download("report.html", "Download the report"), download("rows.csv", "Download CSV")),
    el("p.soft", {}, judged.length ? "The doubtful ones come first. A model made these verdicts: read the sentences before you act." : "The library has none of the cited papers. Add them, and check again."),
    judged.map(citation),
    list("Markers with no reference", rows.filter((row) => row.reference === null).map((row) => `${row.cites} in: ${row.sentence}`)),
    list("In the library, but not found cited", references((row) => row.paper && !row.sentence)),
    list("References not in the library", references((row) => !row.paper)),
  ];
}

function citation(row) {
  const at = row.sentence.indexOf(row.marker);
  const marked = at < 0 ? row.sentence : [row.sentence.slice(0, at), el("mark", {}, row.marker), row.sentence.slice(at + row.marker.length)];
  const isPart = row.clause.length < 0.75 * (row.sentence.length - row.marker.length);
  return el(
    `article.card.toned.${row.verdict}`,
    {},
    el("h3", {}, el("span.tone", {}, VERDICTS[row.verdict]), " ", el("span.soft", {}, dotted(sure(row.confidence), row.facet))),
    el(
      "div.sides",
      {},
      el("div", {}, el("p.soft", {}, `The manuscript, ${row.page ? `page ${row.page}` : `sentence ${row.n}`}`), el("p.prose", {}, marked), isPart && el("p.soft", {}, `Checked: “${row.clause}”`)),
      el("div", {}, el("p.soft", {}, paperLink(row.paper, row.title)), row.sentences.map((sentence) => quote(sentence))),
    ),
  );
}

function list(title, items) {
  const summary = el("summary", {}, el("h2", {}, `${title} (${items.length})`));
  return items.length > 0 && el("details.more", { open: items.length <= 5 }, summary, el("ul", {}, items.map((item) => el("li", {}, item))));
}
