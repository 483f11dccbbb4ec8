/** The API's reference, drawn from its OpenAPI document. */
/** @import { Content, Document, Operation, Schema } from "./openapi.js" */
import { api } from "../lib/api.js";
import { h, intro, link, saveFile } from "../lib/dom.js";

export async function referencePage() {
  document.title = "API · Eloworld";
  const spec = await api.openapi();
  const operations = Object.entries(spec.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );
  const sections = [...new Set(operations.map(({ operation }) => operation.tags[0]))].map((tag) =>
    h(
      "section.card.operations",
      {},
      h("h2", {}, tag),
      ...operations
        .filter(({ operation }) => operation.tags[0] === tag)
        .map(({ path, method, operation }) => describe(spec, method, path, operation)),
    ),
  );
  const token = spec.components.securitySchemes
    ? ' -H "Authorization: Bearer $ELOWORLD_TOKEN"'
    : "";
  const source = link("api/openapi.json", "", "the OpenAPI document");
  // A link cannot carry the token.
  if (token) {
    source.onclick = (event) => {
      event.preventDefault();
      saveFile("openapi.json", new Blob([JSON.stringify(spec, null, 2)]));
    };
  }
  const curl = [
    `curl ${new URL("api/runs", location.href)}${token} -H 'Content-Type: application/json' \\`,
    `  -d '{"scenario": "classic", "seed": 1, "until": 500, "set": {"rating.k": 24}}'`,
  ];
  return h(
    "div.page.narrow",
    {},
    intro(
      "The HTTP API",
      ...withCode("A script can do everything this app does. An error is a 4xx whose `detail` "),
      "names the cause. For generating a client there is ",
      source,
      ".",
    ),
    h("pre.card.code", {}, curl.join("\n")),
    ...sections,
  );
}

/** @param {Document} spec @param {string} method @param {string} path @param {Operation} operation */
function describe(
  spec,
  method,
  path,
  { description = "", parameters = [], requestBody, responses },
) {
  const [summary = "", ...more] = description.split("\n\n");
  const [status, answer] = Object.entries(responses)[0] ?? [];
  const given = Object.fromEntries(parameters.map((each) => [each.name, each.schema]));
  /** @param {string} title @param {Schema | undefined} schema */
  const part = (title, schema) => {
    const list = schema && fields(spec, schema);
    return list ? [h("h3.caption", {}, title), list] : [];
  };
  return h(
    "details",
    {},
    h(
      "summary",
      {},
      h(`span.method.${method}`, {}, method.toUpperCase()),
      h("code", {}, path),
      h("span.faint", {}, ...withCode(summary)),
    ),
    ...more.map((text) => h("p", {}, ...withCode(text))),
    ...part("Parameters", { properties: given }),
    ...part("Body", jsonOf(requestBody)),
    ...part(`Answer (${status})`, jsonOf(answer)),
  );
}

/** @param {Content | undefined} message */
function jsonOf(message) {
  return message?.content?.["application/json"]?.schema;
}

/** The objects that a value can be or hold. @param {Document} spec @param {Schema} schema @returns {Schema[]} */
function objectsIn(spec, schema) {
  if (schema.properties) return [schema];
  const named = spec.components.schemas[schema.$ref?.split("/").at(-1) ?? ""];
  const parts = [named, schema.items, ...(schema.anyOf ?? schema.oneOf ?? [])];
  return parts.flatMap((part) => (part ? objectsIn(spec, part) : []));
}

/** @param {Document} spec @param {Schema} schema @returns {HTMLElement | null} */
function fields(spec, schema) {
  const lists = objectsIn(spec, schema).map(({ properties = {} }) =>
    Object.entries(properties).map(([name, field]) =>
      h(
        "li",
        {},
        h("code", {}, name),
        h("span.type", {}, typeOf(field)),
        field.default !== undefined && h("span.faint", {}, `= ${JSON.stringify(field.default)}`),
        h("span", {}, ...withCode(field.description ?? "")),
        // A scenario's many keys would bury the other fields.
        field.title !== "Scenario" && fields(spec, field),
      ),
    ),
  );
  if (!lists.some((items) => items.length)) return null;
  return h("div.shapes", {}, ...lists.map((items) => h("ul", {}, ...items)));
}

/** @param {Schema} schema @returns {string} */
function typeOf(schema) {
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return schema.type ?? (schema.$ref || schema.oneOf ? "object" : "any");
}

/** @param {string} text with `code` between backticks */
function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
