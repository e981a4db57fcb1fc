// Writes dist/browser.js: the client and its one dependency in a single file, for pages with no bundler.

import { copyFileSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const parser = dirname(createRequire(import.meta.url).resolve("eventsource-parser/package.json"));

await build({
  entryPoints: ["dist/index.js"],
  outfile: "dist/browser.js",
  bundle: true,
  format: "esm",
  target: "es2022",
  footer: { js: `/*! Includes eventsource-parser.\n\n${readFileSync(join(parser, "LICENSE"), "utf8")}*/` },
});
copyFileSync("../../LICENSE", "dist/LICENSE");
