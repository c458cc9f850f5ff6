import { call, follow, get, start } from "../api.js";
import { address, count, el, fill } from "../dom.js";
import { attempt, dropZone, field, form, heading, paperLink, submit, table } from "../parts.js";

const PAGE = 50;
const STATUSES = { added: "✓ Added", updated: "✓ Updated", unchanged: "= Already here", failed: "✗ Failed" };

export default function library({ root, asked, about, signal, showSize }) {
  const [title, outcome, listing] = [el("div"), el("div", { "aria-live": "polite" }), el("div")];
  const shelved = () => fill(title, heading("The library", "Papers that you add here or with citance add can be searched at once."));
  const add = async (files) => {
    const { rows } = await follow(await start("/api/papers", files), outcome, signal);
    fill(outcome, additions(rows));
    const now = await get("/api/library", {}, signal);
    showSize(now);
    if (now.papers) await list(listing, {}, signal).then(shelved);
  };
  const formats = "PDF, DOCX, JATS, TEI, LaTeX, Markdown, text or JSON Lines";
  root.className = "narrow";
  fill(root, title, dropZone("Drop papers here", formats, about.limits, outcome, add), outcome, listing);
  if (!about.papers) {
    return fill(title, heading("Your library is empty", "First add some papers: drop them below, or run citance add FOLDER. Then search them, weigh a claim, or check a manuscript."));
  }
  shelved();
  return attempt(listing, () => list(listing, asked, signal));
}

function additions(rows) {
  const shown = rows.length > 200 ? rows.filter((row) => row.error).slice(0, 200) : rows;
  const line = (row) =>
    el("tr", {}, el(`td.tone.${row.status}`, {}, STATUSES[row.status]), el("td", {}, row.path), el("td", {}, row.error ?? [paperLink(row.paper, row.paper), `, ${count(row.sentence_count, "sentence")}`]));
  const failed = rows.filter((row) => row.error).length;
  return el("div.card", {}, el("p", {}, `${count(rows.length - failed, "paper")} read, ${failed} failed.`), shown.length > 0 && table(["Result", "File", "Paper"], shown.map(line)));
}

async function list(place, { q, page }, signal) {
  page = Math.max(1, parseInt(page) || 1);
  const response = await call(address("/api/papers", { q, limit: PAGE, offset: (page - 1) * PAGE }), { signal });
  const [papers, total] = [await response.json(), Number(response.headers.get("x-total-count"))];
  const turn = (to, words) => el("a.button", { href: address("/library", { q, page: to }) }, words);
  const line = (paper) => {
    const authors = paper.authors.length > 3 ? `${paper.authors[0]} and others` : paper.authors.join(", ");
    const named = el("td", {}, paperLink(paper.paper, paper.title || paper.paper), el("div.soft", {}, [paper.paper, authors].filter(Boolean).join(" · ")));
    return el("tr", {}, named, el("td.number", {}, paper.year), el("td.number", {}, paper.sentence_count));
  };
  fill(
    place,
    form("/library", field("Id, title or author", "q", { type: "search" }), submit("Filter")),
    papers.length ? table([count(total, "paper"), "Year", "Sentences"], papers.map(line)) : el("p", {}, "No paper fits that."),
    el("nav.row", { "aria-label": "Pages" }, page > 1 && turn(page - 1, "← Previous"), page * PAGE < total && turn(page + 1, "Next →")),
  );
}
