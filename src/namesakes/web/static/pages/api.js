// The OpenAPI document as a page.

import { request } from "../api.js";
import { h } from "../dom.js";
import { section } from "../parts.js";

export async function api() {
  const { info, paths, components } = await request("/openapi.json");
  const named = (schema) => schema.$ref?.split("/").at(-1);
  const type = (schema) => named(schema) ?? schema.anyOf?.map(type).join(" or ") ?? schema.enum?.join(" | ") ??
    (schema.items ? `[${type(schema.items)}]` : schema.type ?? "any");
  const fields = (rows) => h("dl.fields", rows.map(([name, schema, required]) =>
    [h("dt", h("code", name)), h("dd", type(schema), required && h("span.muted", " required"))]));
  const shape = (schema) => {
    const { properties = {}, required = [] } = components.schemas[named(schema.items ?? schema)] ?? {};
    return Object.entries(properties).map(([name, field]) => [name, field, required.includes(name)]);
  };
  const operation = ({ path, method, description, parameters = [], requestBody, responses }) => {
    const [kind, body] = Object.entries(requestBody?.content ?? {})[0] ?? [];
    const answer = Object.values(responses)[0].content?.["application/json"]?.schema;
    return h("details.operation", h("summary", h("code", h("strong", method.toUpperCase()), " ", path), h("span.muted", description.split("\n")[0])),
      h("p", description.split("\n").slice(1).join(" ")),
      parameters.length && [h("h3", "Parameters"), fields(parameters.map((p) => [p.name, p.schema, p.required]))],
      body && [h("h3", `Body: ${kind}`), fields(shape(body.schema))],
      answer && [h("h3", `Answer: ${type(answer)}`), fields(shape(answer).map((row) => row.slice(0, 2)))]);
  };
  const all = Object.entries(paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, rest]) => ({ path, method, ...rest })));
  const content = h(".narrow",
    h("header.profile", h("h1", "The JSON API"), h("p.muted", info.description, " Every schema is in ", h("a", { href: "/openapi.json" }, "openapi.json"), ".")),
    [...Map.groupBy(all, (each) => each.tags[0])].map(([tag, some]) => section(tag, null, some.map(operation))));
  return { title: "API", under: "export", content };
}
