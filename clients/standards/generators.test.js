import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

// Required, not imported, so that all three share one copy of graphql.
const require = createRequire(import.meta.url);
const { codegen } = require("@graphql-codegen/core");
const { buildSchema, parse, validateSchema } = require("graphql");

const SCHEMA = new URL("../../schema/", import.meta.url);

function compilerErrors(t, source) {
  const folder = mkdtempSync(join(tmpdir(), "roundkeeper-types-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "types.ts"), source);
  const options = { strict: true, types: [], lib: ["lib.es2015.d.ts"], skipDefaultLibCheck: true };
  const errors = ts.getPreEmitDiagnostics(ts.createProgram([join(folder, "types.ts")], options));
  return errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
}

test("openapi-typescript, with its default options, makes types that compile", async (t) => {
  const types = astToString(await openapiTS(new URL("openapi.json", SCHEMA)));
  const use = 'export const target: components["schemas"]["Attack"]["target"] = "guard";';
  assert.deepEqual(compilerErrors(t, types + use), []);
});

test("GraphQL Code Generator, with its default options, makes types that compile", async (t) => {
  const text = readFileSync(new URL("schema.graphql", SCHEMA), "utf8");
  assert.deepEqual(validateSchema(buildSchema(text)), []);
  const types = await codegen({
    filename: "types.ts",
    schema: parse(text),
    documents: [],
    config: {},
    plugins: [{ typescript: {} }],
    pluginMap: { typescript: require("@graphql-codegen/typescript") },
  });
  const use = 'export const attack: AttackInput = { attacker: "nadia", target: "guard" };';
  assert.deepEqual(compilerErrors(t, types + use), []);
});
