// Writes dist/roundkeeper/, the folder that goes in Foundry's Data/modules/. The tests import dist/session.js.

import { copyFileSync } from "node:fs";
import { build } from "esbuild";

await build({
  entryPoints: { "roundkeeper/roundkeeper": "src/foundry/main.ts", session: "src/session.ts" },
  outdir: "dist",
  bundle: true,
  format: "esm",
  target: "es2022",
  // That file carries the license notice of the client's dependency.
  alias: { "roundkeeper-client": "roundkeeper-client/browser" },
});
copyFileSync("module.json", "dist/roundkeeper/module.json");
copyFileSync("../../LICENSE", "dist/roundkeeper/LICENSE");
