// Queries to start from. In order, they fight in a stored campaign: `campaign` is the tab's latest.

const fighter = (id, name, role) => ({
  putCharacter: {
    id,
    name,
    gumshoe: { role, health: 9, abilities: [{ name: "Scuffling", rating: 8 }], weapons: [{ id: "fists" }] },
  },
});
const sides = [{ id: "crew", members: ["nadia"] }, { id: "foes", members: ["guard"] }];
const commands = [
  fighter("nadia", "Nadia", "player"),
  fighter("guard", "Guard", "minor"),
  { startEncounter: { sides, first: "crew" } },
];
const attack = { attacker: "nadia", target: "guard", gumshoe: { spend: 2 } };

export const EXAMPLES = {
  "Roll some dice": () => [`mutation {
  roll(input: {formula: "4d6kh3"}) {
    total
    faces
    text
  }
}`, {}],

  "A formula's odds": () => [`{
  odds(input: {formula: "2d6 + 1"}) {
    mean
    distribution { value chance }
  }
}`, {}],

  "A fight, storing nothing": () => [`query ($input: ResolveInput) {
  resolve(input: $input) {
    seed
    results { events { type text } }
  }
}`, { input: { ruleset: "gumshoe", seed: "demo", commands: [...commands, { attack }] } }],

  "1. Create a campaign": () => [`mutation {
  createCampaign(input: {name: "Thursday night", ruleset: "gumshoe"}) {
    id
    version
  }
}`, {}],

  "2. Start a fight": (campaign) => [`mutation ($campaign: ID!, $input: BatchInput!) {
  batch(campaign: $campaign, input: $input) {
    results { version events { text } }
  }
}`, { campaign, input: { commands } }],

  "3. Attack": (campaign) => [`mutation ($campaign: ID!, $input: AttackInput!) {
  attack(campaign: $campaign, input: $input) {
    events { type text }
    dice { purpose sides faces }
  }
}`, { campaign, input: attack }],

  "4. Read the tracker": (campaign) => [`query ($campaign: ID!) {
  campaign(campaign: $campaign) {
    version
    tracker {
      round
      turn
      combatants { name health down }
    }
  }
}`, { campaign }],

  "5. Follow the feed": (campaign) => [`subscription ($campaign: ID!) {
  feed(campaign: $campaign, after: 0) {
    version
    events { text }
  }
}`, { campaign }],
};
