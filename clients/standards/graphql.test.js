import assert from "node:assert/strict";
import { test } from "node:test";
import { auditServer } from "graphql-http";
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { key, newCampaign, tenant, url } from "../testing/service.js";

test("Every MUST, SHOULD and MAY of the GraphQL over HTTP audit passes", async (t) => {
  const results = await auditServer({ url: `${url}/graphql` });
  for (const level of ["MUST", "SHOULD", "MAY"]) {
    const audits = results.filter(({ name }) => name.startsWith(level));
    assert(audits.length > 0);
    t.diagnostic(`${level}: ${audits.filter(({ status }) => status === "ok").length} of ${audits.length}`);
  }
  const failed = results.filter(({ status }) => status !== "ok");
  assert.deepEqual(
    failed.map(({ name, reason }) => `${name}: ${reason}`),
    [],
  );
});

function feed(t, campaign, key) {
  const client = createClient({
    url: `${url.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${key}` },
    retryAttempts: 0,
  });
  t.after(() => client.dispose());
  const query = "subscription ($campaign: ID!) { feed(campaign: $campaign, after: 1) { version events { type } } }";
  return client.iterate({ query, variables: { campaign } });
}

/** The protocol has two ways to carry an error: in a result, or in place of one. */
async function refusal(results) {
  const [error] = await results.next().then(
    ({ value }) => value.errors,
    (errors) => errors,
  );
  return error.extensions.code;
}

test("graphql-ws follows the feed from a version and then live, until its token is revoked", async (t) => {
  const roll = { formula: "1d6" };
  const id = await newCampaign("gumshoe", [{ roll }, { roll }]);
  const token = await tenant.createToken(id, { role: "spectator" });
  const results = feed(t, id, token.token);
  assert.deepEqual((await results.next()).value, { data: { feed: { version: 2, events: [{ type: "rolled" }] } } });
  await tenant.rollInCampaign(id, roll);
  assert.equal((await results.next()).value.data.feed.version, 3);
  await tenant.revokeToken(id, token.id);
  assert.equal(await refusal(results), "unauthenticated");
});

test("graphql-ws is told of a wrong key", async (t) => {
  assert.equal(await refusal(feed(t, await newCampaign(), `${key}x`)), "unauthenticated");
});
