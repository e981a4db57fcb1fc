// Plays new matches on server.js, one a connection, and prints [moves a second, p50, p99], with times in ms.
// It speaks socket.io over a bare WebSocket: the real client would also run each move, on the server's cores.
// Usage: node drive.js PORT CONNECTIONS MOVES

const { once } = require("node:events");
const WebSocket = require("ws");

const [port, connections, moves] = process.argv.slice(2).map(Number);
const ROUND = [
  ["attack", "hero-1", "foe-1"],
  ["attack", "hero-2", "foe-2"],
  ["attack", "foe-1", "hero-1"],
  ["attack", "foe-2", "hero-2"],
  ["endRound"],
];

async function lobby(path, body) {
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await fetch(`http://127.0.0.1:${port}/games/fight/${path}`, options)).json();
}

async function join() {
  const { matchID } = await lobby("create", { numPlayers: 1 });
  const { playerCredentials: credentials } = await lobby(`${matchID}/join`, { playerID: "0", playerName: "GM" });
  const socket = new WebSocket(`ws://127.0.0.1:${port}/socket.io/?EIO=4&transport=websocket`);
  let wanted, arrived;
  socket.on("message", (data) => {
    const text = data.toString();
    if (text === "2") socket.send("3");
    else if (text.startsWith(wanted)) arrived(text);
  });
  const ask = (message, answer) =>
    new Promise((resolve) => {
      [wanted, arrived] = [answer, resolve];
      socket.send(message);
    });
  const emit = (event, ...values) => ask(`42/fight,${JSON.stringify([event, ...values])}`, `42/fight,["${event}"`);
  await once(socket, "open");
  await ask("40/fight,", "40/fight,");
  await emit("sync", matchID, "0", credentials, 1);
  return { socket, emit, matchID, credentials };
}

async function play({ emit, matchID, credentials }, times) {
  for (let stateID = 0; stateID < moves; stateID++) {
    const [type, ...args] = ROUND[stateID % ROUND.length];
    const action = { type: "MAKE_MOVE", payload: { type, args, playerID: "0", credentials } };
    const began = performance.now();
    const answer = await emit("update", action, stateID, matchID, "0");
    times.push(performance.now() - began);
    if (!answer.includes(`"_stateID":${stateID + 1}}`)) throw new Error(`The move was not made: ${answer}`);
  }
}

async function main() {
  const matches = await Promise.all(Array.from({ length: connections }, join));
  const times = [];
  const began = performance.now();
  await Promise.all(matches.map((match) => play(match, times)));
  const perSecond = (times.length * 1000) / (performance.now() - began);
  times.sort((a, b) => a - b);
  console.log(JSON.stringify([perSecond, ...[0.5, 0.99].map((share) => times[Math.floor(times.length * share)])]));
  for (const { socket } of matches) socket.terminate();
}

main();
