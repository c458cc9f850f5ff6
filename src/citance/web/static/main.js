// Draws the view that the address names.

import { call, forget, get } from "./api.js";
import { count, dotted, el, fill, go, parameters } from "./dom.js";
import { attempt, heading, problem, submit } from "./parts.js";
import check from "./views/check.js";
import docs from "./views/docs.js";
import evidence from "./views/evidence.js";
import library from "./views/library.js";
import link from "./views/link.js";
import paper from "./views/paper.js";
import search from "./views/search.js";
import stance from "./views/stance.js";

const VIEWS = { search, evidence, stance, link, check, library, paper, docs };
const WORK_WHEN_EMPTY = ["library", "stance", "docs"];
const main = document.getElementById("view");
let leaving = new AbortController();

async function draw() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const name = location.pathname.slice(1) || "search";
  const asked = parameters();
  for (const tab of document.querySelectorAll(".top nav a")) {
    if (tab.pathname === `/${name}`) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  document.title = dotted(asked.q ?? asked.claim ?? asked.topic, name[0].toUpperCase() + name.slice(1), "Citance");
  await attempt(main, async () => {
    const about = await get("/api/library", {}, signal).catch((error) => (error.status === 401 ? null : Promise.reject(error)));
    if (!about) return signIn();
    showSize(about);
    // Each drawing has its own element, so a slow answer to an earlier one lands where nobody sees it.
    const root = el("div");
    fill(main, root);
    const view = about.papers || WORK_WHEN_EMPTY.includes(name) ? VIEWS[name] : library;
    const drawn = view({ root, asked, about, signal, showSize });
    const empty = [...root.querySelectorAll("[required]")].find((input) => !input.value);
    (empty ?? main).focus({ preventScroll: true });
    await attempt(root, () => drawn);
  });
}

function showSize(about) {
  const size = document.getElementById("size");
  const words = dotted(count(about.papers, "paper"), count(about.sentences, "sentence"));
  if (size.textContent !== words) forget();
  size.textContent = words;
}

function signIn() {
  const token = el("input", { type: "password", required: true, autocomplete: "current-password" });
  const notices = el("div");
  const onsubmit = (event) => {
    event.preventDefault();
    const sent = call("/api/session", { method: "POST", headers: { authorization: `Bearer ${token.value.trim()}` } });
    sent.then(draw, () => fill(notices, problem(new Error("That is not the token."))));
  };
  const entry = el("form", { onsubmit }, el("label.grow", {}, "Token", token), submit("Open"));
  fill(main, el("div.narrow", {}, heading("This library needs its token", "Whoever started the server has it."), entry, notices));
  token.focus();
}

addEventListener("click", (event) => {
  const target = event.target.closest("a[href]");
  const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (isPlain && target?.origin === location.origin && (target.pathname === "/" || target.pathname.slice(1) in VIEWS)) {
    event.preventDefault();
    if (target.hash) return main.focus();
    go(target.href);
    scrollTo(0, 0);
  }
});
// A file dropped beside a drop zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
addEventListener("popstate", draw);
draw();
