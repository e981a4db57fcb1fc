// Unpacks the community's types for Foundry 13 in generated/package/. Installing them would fetch forks of PixiJS from
// GitHub, which Debian 12's npm cannot be told to replace. The types for Foundry 12 bring the libraries that they name.

import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";

const VERSION = "13.345.1";
const MANIFEST = "generated/package/package.json";

if (!existsSync(MANIFEST) || JSON.parse(readFileSync(MANIFEST, "utf8")).version !== VERSION) {
  rmSync("generated", { recursive: true, force: true });
  mkdirSync("generated");
  const run = (command) => execSync(command, { cwd: "generated", stdio: ["ignore", "ignore", "inherit"] });
  run(`npm pack --loglevel=error --workspaces=false @league-of-foundry-developers/foundry-vtt-types@${VERSION}`);
  run(`tar -xzf league-of-foundry-developers-foundry-vtt-types-${VERSION}.tgz`);
}
