// Calling the server, and following its jobs.

import { address, el, fill } from "./dom.js";

export async function call(path, options = {}) {
  let response;
  try {
    response = await fetch(path, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is citance serve still running?");
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `The server answered ${response.status}.`), { status: response.status });
}

export const get = async (path, parameters, signal) => (await call(address(path, parameters), { signal })).json();

export async function start(path, body) {
  const sent = body instanceof FormData ? { body } : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  return (await call(address(path, { wait: false }), { method: "POST", ...sent })).json();
}

export const cancel = (job) => fetch(`/api/jobs/${job.id}`, { method: "DELETE" }).catch(() => {});

// Shows a job's progress in `place` until it ends, and gives the finished job.
export async function follow(job, place, signal) {
  const bar = el("progress", { "aria-label": "Progress" });
  const words = el("span.soft", { role: "status" });
  fill(place, el("div.row", {}, bar, words, el("button", { type: "button", onclick: () => cancel(job) }, "Cancel")));
  for (let pause = 30; job.state !== "done"; pause = Math.min(1.5 * pause, 400)) {
    if (job.state === "failed") throw new Error(job.error);
    const doing = job.step ?? (job.state === "waiting" ? "Waiting for its turn" : "Working; the first time, models are loaded");
    words.textContent = job.total ? `${doing}: ${job.done} of ${job.total}` : `${doing}…`;
    if (job.total) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    await new Promise((wake) => setTimeout(wake, pause));
    job = await get(`/api/jobs/${job.id}`, {}, signal);
  }
  fill(place);
  return job;
}

const answers = new Map();
export const forget = () => answers.clear();

// A question's rows. They are kept, so that going back is instant, and leaving the view cancels the work.
export async function ask(path, body, place, signal) {
  const key = JSON.stringify([path, body]);
  if (!answers.has(key)) {
    const job = await start(path, body);
    if (signal.aborted) cancel(job);
    signal.addEventListener("abort", () => answers.has(key) || cancel(job));
    answers.set(key, (await follow(job, place, signal)).rows);
  }
  return answers.get(key);
}
