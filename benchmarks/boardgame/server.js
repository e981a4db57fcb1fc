// A boardgame.io server, in memory, whose moves are those of the gumshoe fight in ../fights.py.
// Usage: node server.js PORT

const http = require("node:http");
const { INVALID_MOVE } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");

function fighter(id, side) {
  return {
    id,
    name: id,
    side,
    health: 10000,
    currentHealth: 10000,
    armor: 0,
    abilities: [
      { name: "Scuffling", rating: 8, pool: 8 },
      { name: "Athletics", rating: 8, pool: 6 },
    ],
    weapons: [{ id: "baton", ability: "Scuffling", damage: -1 }],
  };
}

function attack({ G, random }, attackerId, targetId, spend = 0) {
  const attacker = G.fighters[attackerId];
  const target = G.fighters[targetId];
  if (!attacker || !target || attacker === target || G.hadTurn.includes(attackerId)) return INVALID_MOVE;
  const weapon = attacker.weapons[0];
  const ability = attacker.abilities.find(({ name }) => name === weapon.ability);
  if (spend > ability.pool || attacker.currentHealth <= 0 || target.currentHealth <= 0) return INVALID_MOVE;

  ability.pool -= spend;
  const roll = random.D6();
  const threshold = target.abilities.find(({ name }) => name === "Athletics").rating >= 8 ? 4 : 3;
  const hits = roll + spend >= threshold;
  const text = `${attacker.name} ${hits ? "hits" : "misses"} ${target.name}: ${roll} + ${spend} against ${threshold}.`;
  G.events = [{ type: "attacked", text, attacker: attackerId, target: targetId, roll, threshold }];
  if (hits) {
    const damage = Math.max(0, random.D6() + weapon.damage - target.armor);
    target.currentHealth -= damage;
    G.events.push({ type: "wounded", text: `${target.name} takes ${damage}.`, character: targetId, damage });
  }
  G.hadTurn.push(attackerId);
}

function endRound({ G }) {
  G.round += 1;
  G.hadTurn = [];
  G.events = [{ type: "roundStarted", text: `Round ${G.round} begins.`, round: G.round }];
}

const fight = {
  name: "fight",
  // Its quickest set-up. With undo, every move would copy a stack of the turn's states.
  disableUndo: true,
  setup: () => ({
    fighters: Object.fromEntries(
      ["hero-1", "hero-2", "foe-1", "foe-2"].map((id) => [id, fighter(id, id.split("-")[0])]),
    ),
    round: 1,
    hadTurn: [],
    events: [],
  }),
  moves: { attack, endRound },
};

// `run` takes no host, and would listen on every interface.
const listen = http.Server.prototype.listen;
http.Server.prototype.listen = function (port, ready) {
  return listen.call(this, port, "127.0.0.1", ready);
};
Server({ games: [fight], origins: [Origins.LOCALHOST] }).run(Number(process.argv[2]), () => console.log("ready"));
