import { ask, get } from "../api.js";
import { dotted, el, fill, signed } from "../dom.js";
import { area, attempt, form, heading, highlighted, methodChoice, paperField, paperText, place, sentenceAddress, submit, why } from "../parts.js";

const [SHADED, LISTED, NUMBERED] = [20, 3, 10];

export default function link({ root, asked, about, signal }) {
  const results = el("div");
  fill(
    root,
    heading("Where does this paper say that?", "Paste a sentence that cites a paper. The stronger the shade, the better a sentence fits; numbers give the rank."),
    form(
      "/link",
      area("The citing sentence", "text", { required: true, maxlength: about.limits.max_text }),
      paperField("The cited paper", { required: true }),
      methodChoice("Method", "method", about.methods, "learned"),
      methodChoice("Compare with", "versus", about.methods, "nothing"),
      submit("Link"),
    ),
    results,
  );
  if (!(asked.text && asked.paper)) return;
  return attempt(results, async () => {
    const sentences = await get("/api/show", { paper: asked.paper }, signal);
    const methods = [asked.method ?? "learned", asked.versus].filter(Boolean);
    const columns = methods.map(() => el("section"));
    fill(results, el(methods.length > 1 ? "div.sides" : "div", {}, columns));
    for (const [position, method] of methods.entries()) {
      const column = columns[position];
      await attempt(column, async () => {
        const links = await ask("/api/link", { paper: asked.paper, text: asked.text, method, k: SHADED }, column, signal);
        draw(column, method, links, sentences, methods.length > 1);
      });
    }
  });
}

function draw(column, method, links, sentences, isCompared) {
  if (!links.length) return fill(column, el("h2", {}, method), el("p", {}, "The sentence gives this method nothing to go on."));
  const [best, least] = [links[0].score, links.at(-1).score];
  const linked = new Map(links.map((row) => [row.n, row]));
  const elements = new Map();
  const sentence = ({ n, text }) => {
    const row = linked.get(n);
    if (!row) return el("span.sentence", {}, text);
    const title = `Rank ${row.rank}, score ${row.score.toFixed(2)}`;
    const shown = el("a.sentence", { href: sentenceAddress(row), title }, row.rank <= NUMBERED && el("span.badge", {}, row.rank), text);
    shown.style.setProperty("--shade", best > least ? (row.score - least) / (best - least) : 1);
    return elements.set(n, shown).get(n);
  };
  const pane = el("div.card.pane", { tabindex: 0, role: "region", "aria-label": `The paper, shaded by ${method}` }, paperText(sentences, sentence, "h3"));
  const reveal = (row) => pane.scrollTo({ top: (elements.get(row.n)?.offsetTop ?? 0) - 80 });
  const item = (row) =>
    el(
      "li",
      {},
      el("p.prose", {}, highlighted(row), " ", el("a.place", { href: sentenceAddress(row) }, place(row))),
      el("p.soft", {}, `score ${row.score.toFixed(2)} `, el("button.small", { type: "button", onclick: () => reveal(row) }, "Show in the text")),
      Object.keys(row.parts).length > 0 && why(Object.entries(row.parts).map(([name, part]) => [name, signed(part)])),
    );
  const list = el("div.card", {}, el("ol.best", {}, links.slice(0, LISTED).map(item)));
  fill(
    column,
    el("h2", {}, method, " ", el("span.soft", {}, dotted(links[0].facet && `cited for its ${links[0].facet}`, !isCompared && links[0].title))),
    isCompared ? [pane, list] : el("div.sides", {}, list, pane),
  );
  reveal(links[0]);
}
