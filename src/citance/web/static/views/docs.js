// The API's reference, drawn from its OpenAPI document.

import { get } from "../api.js";
import { el, fill } from "../dom.js";
import { facts, heading } from "../parts.js";

export default async function docs({ root, about, signal }) {
  const { paths, components } = await get("/openapi.json", {}, signal);
  const resolved = (schema) => (schema?.$ref ? components.schemas[schema.$ref.split("/").pop()] : schema);
  const route = (path, method, { description, parameters = [], requestBody, responses }) => {
    const [media, { schema } = {}] = Object.entries(requestBody?.content ?? {})[0] ?? [];
    const answer = responses[200]?.content?.["application/json"]?.schema;
    const keys = Object.keys(resolved(answer?.items ?? answer)?.properties ?? {});
    return el(
      "article.card",
      {},
      el("h3", {}, el("code", {}, `${method.toUpperCase()} ${path}`)),
      el("p", {}, description),
      facts([
        ...parameters.map((each) => [el("code", {}, each.name), [kind(each.schema), each.required && ", required", each.description && `. ${each.description}`]]),
        media && ["Body", media],
        ...Object.entries(resolved(schema)?.properties ?? {}).map(([name, each]) => [el("code", {}, name), kind(each)]),
        keys.length > 0 && [answer.items ? "Each row has" : "The answer has", el("code", {}, keys.join(" "))],
      ]),
    );
  };
  root.className = "narrow";
  fill(
    root,
    heading("The API", ["Rows have the keys that the command line prints. For tools, there is the ", el("a", { href: "/openapi.json" }, "OpenAPI document"), "."]),
    Object.entries(paths).map(([path, methods]) => Object.entries(methods).map(([method, operation]) => route(path, method, operation))),
    el("h2", {}, "Limits"),
    facts(Object.entries(about.limits).map(([name, value]) => [el("code", {}, name), value.toLocaleString("en")])),
  );
}

function kind(schema) {
  const { type, enum: choices, maximum, maxItems } = schema.anyOf?.[0] ?? schema;
  const most = maximum ?? maxItems;
  const fallback = schema.default !== undefined && String(schema.default) && `default ${schema.default}`;
  return [choices?.join(" or ") ?? type, most && `at most ${most}`, fallback].filter(Boolean).join(", ");
}
