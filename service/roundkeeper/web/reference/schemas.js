// Reads OpenAPI 3.1 schemas: as a tree of fields that opens a level at a time, and as a sample value.

import { folded, h, prose } from "../common/dom.js";

const BOUNDS = {
  minimum: "from", maximum: "up to", maxLength: "length up to", maxItems: "items up to", pattern: "matches",
  format: "format", default: "default",
};

export function resolved(api, { $ref, ...rest }) {
  if (!$ref) return rest;
  return { ...$ref.split("/").slice(1).reduce((part, name) => part[name], api), ...rest };
}

const nameIn = ({ $ref }) => $ref.split("/").at(-1);
const choices = (schema) => schema.anyOf ?? schema.oneOf;
const notNull = (schema) => choices(schema)?.filter(({ type }) => type !== "null") ?? [schema];

function typeName(schema) {
  if (schema.$ref) return nameIn(schema);
  if (choices(schema)) return choices(schema).map(typeName).join(" | ");
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  return schema.type === "array" ? `[${typeName(schema.items ?? {})}]` : (schema.type ?? "any");
}

/** The named schemas inside a field's lists and choices. */
const named = (schema) => notNull(schema).flatMap((each) => (each.items ? named(each.items) : each.$ref ? [each] : []));

export function schemaView(api, given) {
  const schema = resolved(api, given);
  const isRequired = ([name]) => schema.required?.includes(name) ?? false;
  const field = (entry) => fieldLine(api, ...entry, [isRequired(entry) && "required"]);
  const lines = schema.properties
    ? Object.entries(schema.properties).sort((a, b) => isRequired(b) - isRequired(a)).map(field)
    : notNull(schema).map((each) => fieldLine(api, "", each === schema ? { ...each, description: "" } : each, []));
  return h("div", schema.description && h("p.hint", prose(schema.description)), h("ul.fields", lines));
}

export function fieldLine(api, name, schema, marks) {
  const limits = { ...notNull(schema)[0], ...schema };
  const bounds = Object.entries(BOUNDS)
    .filter(([key]) => limits[key] != null)
    .map(([key, words]) => `${words} ${typeof limits[key] === "string" ? limits[key] : JSON.stringify(limits[key])}`);
  const line = [
    h("code.key", name), " ", h("code.type", typeName(schema)),
    marks.filter(Boolean).map((mark) => [" ", h("span.badge", mark)]),
    schema.description && h("span.about", prose(schema.description)),
    bounds.length > 0 && h("span.about.bounds", bounds.join(" · ")),
  ].filter(Boolean);
  const inner = named(schema);
  return h("li", inner.length ? folded("details", line, () => inner.map((each) => schemaView(api, each))) : line);
}

/** A value to start from, with the fields that are required or have an example. */
export function sample(api, given) {
  const schema = resolved(api, given);
  if (schema.examples) return schema.examples[0];
  if (choices(schema)) return sample(api, notNull(schema)[0]);
  if (schema.properties) {
    const wanted = Object.entries(schema.properties).filter(([name, s]) => s.examples || schema.required?.includes(name));
    return Object.fromEntries(wanted.map(([name, each]) => [name, sample(api, each)]));
  }
  if (schema.type === "array") return Array.from({ length: schema.minItems ?? 0 }, () => sample(api, schema.items));
  const blank = { string: "", integer: schema.minimum ?? 0, number: schema.minimum ?? 0, boolean: false };
  return schema.const ?? schema.enum?.[0] ?? blank[schema.type] ?? {};
}
