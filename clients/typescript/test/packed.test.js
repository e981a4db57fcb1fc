// The client as a user gets it: packed, and installed in a folder outside the checkout.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFileSync, lstatSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { blocks } from "../../testing/pages.js";
import { startProxy } from "../../testing/proxy.js";
import { key, opening, tenant, until, url } from "../../testing/service.js";

const app = mkdtempSync(join(tmpdir(), "roundkeeper-app-"));
after(() => rmSync(app, { recursive: true }));

async function run(program, args, options) {
  const failed = (error) => assert.fail(`${error.message}\n${error.stdout}`);
  return (await promisify(execFile)(program, args, { cwd: app, ...options }).catch(failed)).stdout;
}

writeFileSync(join(app, "package.json"), '{"type": "module"}');
writeFileSync(join(app, "plain.js"), 'export * from "roundkeeper-client";');
writeFileSync(join(app, "bundled.js"), 'export * from "roundkeeper-client/browser";');
// npm tells its scripts about this workspace, which a user's shell knows nothing of.
const shell = Object.entries(process.env).filter(([name]) => !/^npm_config_(local_prefix|workspace)/.test(name));
const env = { ...Object.fromEntries(shell), APP: app, npm_config_prefer_offline: "true", npm_config_audit: "false" };
const [install] = blocks("typescript.md", "sh");
await run("bash", ["-ec", install], { cwd: fileURLToPath(new URL("../../..", import.meta.url)), env });
assert(!lstatSync(join(app, "node_modules/roundkeeper-client")).isSymbolicLink());

/** Answers prompts, attacks if it can, and otherwise ends the round. Gives every result. */
async function fight(client, id, ruleset) {
  const { results } = await client.batch(id, { commands: opening(ruleset).commands });
  while (!results.at(-1).tracker.over) {
    const commands = (await client.moves(id)).moves.map((move) => move.command);
    results.push(await client.send(id, commands.find((each) => each.answer ?? each.attack) ?? { endRound: {} }));
  }
  return results;
}

for (const [ruleset, entry] of [
  ["gumshoe", "plain.js"],
  ["carnage", "plain.js"],
  ["carnage", "bundled.js"],
]) {
  test(`From ${entry}, a ${ruleset} fight ends the same when every command loses two answers`, async (t) => {
    const { Roundkeeper } = await import(pathToFileURL(join(app, entry)));
    const proxy = await startProxy(url, (call) => {
      if (!call.key) return call.number % 3 ? undefined : "halve";
      return ["drop", "halve"][proxy.calls.filter((each) => each.key === call.key).length - 1];
    });
    const stopper = new AbortController();
    t.after(() => (stopper.abort(), proxy.close()));
    const client = new Roundkeeper({ url: proxy.url, key, backoffMs: 1 });
    const campaign = { name: "Test", ruleset, seed: "clients", externalId: `${ruleset}-${entry}-${Date.now()}` };
    const { id } = await client.createCampaign(campaign);
    const followed = [];
    const following = (async () => {
      for await (const result of client.feed(id, { signal: stopper.signal })) followed.push(result);
    })();

    const results = await fight(client, id, ruleset);

    const calm = await fight(tenant, (await tenant.createCampaign({ ...campaign, externalId: null })).id, ruleset);
    assert.deepEqual(
      results.map((each) => each.digest),
      calm.map((each) => each.digest),
    );
    assert.deepEqual((await tenant.log(id, { limit: 500 })).entries, results);
    assert.equal((await tenant.campaigns({ externalId: campaign.externalId })).campaigns.length, 1);
    const lost = proxy.calls.filter((call) => call.key && call.fault).length;
    assert(results.length > 4 && lost === 2 * results.length);
    await until(() => followed.length >= results.length);
    stopper.abort();
    await following;
    assert.deepEqual(followed, results);
    t.diagnostic(`${results.length} commands, ${lost} answers lost`);
  });
}

test("The manual's code compiles strictly against the installed types, and runs", async () => {
  writeFileSync(join(app, "manual.ts"), blocks("typescript.md", "ts").join("\n"));
  writeFileSync(join(app, "node.d.ts"), "declare const process: { env: Record<string, string | undefined> };");
  copyFileSync(new URL("types.ts", import.meta.url), join(app, "types.ts"));
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const flags = ["--strict", "--target", "es2022", "--module", "nodenext", "--skipDefaultLibCheck"];
  await run(process.execPath, [tsc, ...flags, "manual.ts", "types.ts", "node.d.ts"]);
  assert.equal(await run(process.execPath, ["manual.js"]), blocks("typescript.md", "text").join(""));
});
