// Runs one subscription over a WebSocket, by the graphql-transport-ws protocol.

import { ROOT } from "../common/http.js";

/** Settles when the subscription ends or the signal aborts it. */
export function subscribe(payload, secret, signal, onAnswer) {
  const socket = new WebSocket(`${ROOT.replace(/^http/, "ws")}/graphql`, "graphql-transport-ws");
  const say = (message) => socket.send(JSON.stringify(message));
  socket.onopen = () => say({ type: "connection_init", payload: { Authorization: `Bearer ${secret ?? ""}` } });
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", resolve);
    socket.onclose = ({ code, reason }) => reject(new Error(`The connection closed: ${reason || code}`));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "connection_ack") say({ type: "subscribe", id: "1", payload });
      if (message.type === "ping") say({ type: "pong" });
      if (message.type === "next") onAnswer(message.payload);
      if (message.type === "error") onAnswer({ errors: message.payload });
      if (["error", "complete"].includes(message.type)) resolve();
    };
  }).finally(() => socket.close());
}
