// The running service that with_service.py names, and fights to play on it.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Roundkeeper } from "roundkeeper-client";

export const { ROUNDKEEPER_URL: url, ROUNDKEEPER_API_KEY: key, RATE_LIMITED_URL: rateLimitedUrl } = process.env;
assert(url && key, "These tests need a service. Run them with `make test-clients`.");

export const tenant = new Roundkeeper({ url, key });

const HEROES = {
  gumshoe: {
    health: 30,
    abilities: [{ name: "Scuffling", rating: 8 }],
    weapons: [{ id: "fists", ability: "Scuffling", damage: -2 }],
  },
  carnage: {
    role: "player",
    health: 30,
    speed: 2,
    skills: [
      { name: "Unarmed & Fists", score: 70 },
      { name: "Dodge", score: 55 },
    ],
    weapons: [{ id: "claw", skill: "Unarmed & Fists", damage: "d6", damageType: "slashing" }],
  },
};
const CREATURES = { gumshoe: "thug", carnage: "skeletal-horror" };

/** The commands that put `hero` in a fight with two foes, and the id of the first foe. */
export function opening(ruleset, hero = {}) {
  const creature = CREATURES[ruleset];
  const sides = [
    { id: "heroes", members: ["hero"] },
    { id: "foes", spawn: [{ creature, count: 2 }] },
  ];
  const commands = [
    { putCharacter: { id: "hero", name: "Hero", [ruleset]: HEROES[ruleset], ...hero } },
    { startEncounter: { sides, first: "heroes" } },
  ];
  return { commands, foe: `${creature}-1` };
}

export async function newCampaign(ruleset = "gumshoe", commands = []) {
  const { id } = await tenant.createCampaign({ name: "Test", ruleset, seed: "clients" });
  if (commands.length) await tenant.batch(id, { commands });
  return id;
}

/** Gives the condition's first true value. */
export async function until(condition) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(10)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`Not true within 30 s: ${condition}`);
}
