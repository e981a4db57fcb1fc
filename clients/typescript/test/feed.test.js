import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Roundkeeper } from "roundkeeper-client";
import { startProxy } from "../../testing/proxy.js";
import { key, newCampaign, tenant, until, url } from "../../testing/service.js";

const ROLL = { formula: "1d6", label: "Würfel 🎲" };

/** Follows a new campaign of three rolls in the background. */
async function following(t, fault, options = {}) {
  const id = await newCampaign("gumshoe", Array(3).fill({ roll: ROLL }));
  const token = await tenant.createToken(id, { role: "spectator" });
  const proxy = await startProxy(url, fault);
  const stopper = new AbortController();
  t.after(() => (stopper.abort(), proxy.close()));
  const client = new Roundkeeper({ url: proxy.url, key: token.token, backoffMs: 1, retries: 0 });
  const results = [];
  const ended = (async () => {
    for await (const result of client.feed(id, { signal: stopper.signal, ...options })) results.push(result);
  })().catch((error) => error);
  async function versionsUpTo(last) {
    await until(() => results.at(-1)?.version === last);
    return results.map((result) => result.version);
  }
  return { ...proxy, id, token, stopper, results, ended, versionsUpTo };
}

test("The feed resumes after cuts, a cut event and outages, with each result once and in order", async (t) => {
  const plans = ["halve", { status: 503 }, "drop", { status: 502 }];
  const { id, cut, calls, versionsUpTo } = await following(t, (call) => plans[call.number]);
  await versionsUpTo(3);
  cut();
  await tenant.rollInCampaign(id, ROLL);
  assert.deepEqual(await versionsUpTo(4), [1, 2, 3, 4]);
  assert.match(calls.at(-1).url, /after=3$/);
});

test("Text that is split in the middle of a character arrives whole", async (t) => {
  async function splitInsideTheDie(answer, response) {
    answer.once("data", async (part) => {
      const inside = part.indexOf("🎲") + 2;
      response.write(part.subarray(0, inside));
      await sleep(50);
      response.end(part.subarray(inside));
    });
  }
  const { results, versionsUpTo } = await following(t, () => splitInsideTheDie, { after: 2, include: ["foundry"] });
  assert.deepEqual(await versionsUpTo(3), [3]);
  assert.equal(results[0].command.roll.label, ROLL.label);
  assert.equal(results[0].foundry[0].class, "Roll");
});

test("A connection without heartbeats is replaced, and a quiet one with them is kept", async (t) => {
  const goesDead = (answer, response) => answer.once("data", (part) => response.write(part));
  const { id, calls, versionsUpTo } = await following(t, (call) => [goesDead][call.number], { silenceMs: 1500 });
  await versionsUpTo(3);
  await tenant.rollInCampaign(id, ROLL);
  assert.deepEqual(await versionsUpTo(4), [1, 2, 3, 4]);
  // Only heartbeats can keep one connection open this long after the last result.
  const quietSince = Date.now();
  await until(() => calls.at(-1).isOpen && Date.now() - Math.max(quietSince, calls.at(-1).at) > 2500);
  assert.equal(calls[0].isOpen, false);
});

test("A problem event ends the feed with its refusal", async (t) => {
  const { id, token, calls, ended, versionsUpTo } = await following(t);
  await versionsUpTo(3);
  await tenant.revokeToken(id, token.id);
  assert.deepEqual([(await ended).code, calls.length], ["unauthenticated", 1]);
});

test("Deleting the campaign ends the feed with a refusal", async (t) => {
  const { id, ended, versionsUpTo } = await following(t);
  await versionsUpTo(3);
  await tenant.deleteCampaign(id);
  assert.equal((await ended).name, "RefusalError");
});

test("A refusal at the start ends it too", async () => {
  await assert.rejects(tenant.feed("nowhere").next(), { code: "notFound" });
});

test("A signal ends the feed without an error, and closes its connection", async (t) => {
  const { stopper, calls, ended, versionsUpTo } = await following(t);
  await versionsUpTo(3);
  stopper.abort();
  assert.equal(await ended, undefined);
  await until(() => !calls[0].isOpen);
});

test("Leaving the loop closes the connection", async (t) => {
  const id = await newCampaign("gumshoe", [{ roll: ROLL }]);
  const proxy = await startProxy(url);
  t.after(proxy.close);
  for await (const _ of new Roundkeeper({ url: proxy.url, key }).feed(id)) break;
  await until(() => !proxy.calls[0].isOpen);
});
