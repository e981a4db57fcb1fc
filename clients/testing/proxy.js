// A loopback proxy in front of the service, which fails as a test tells it to.

import { once } from "node:events";
import { createServer, request } from "node:http";

/**
 * `fault(call)` is asked about each request, and gives one of:
 * - nothing, to pass it on;
 * - "drop", to pass it on and cut the connection in place of the answer;
 * - "halve", to cut it halfway through the answer's first part;
 * - "stall", to pass it on and then say nothing;
 * - { status, headers, body }, to answer without passing it on;
 * - a function (answer, response), to relay the answer in its own way.
 */
export async function startProxy(target, fault = () => {}) {
  const calls = [];
  const server = createServer((asked, response) => {
    const { method, url, headers } = asked;
    const call = { number: calls.length, method, url, key: headers["idempotency-key"], at: Date.now(), isOpen: true };
    calls.push(call);
    response.on("close", () => (call.isOpen = false));
    const plan = (call.fault = fault(call));
    if (plan?.status) return void response.writeHead(plan.status, plan.headers).end(plan.body);
    const onward = request(target + url, { method, headers, agent: false }, (answer) => {
      answer.on("error", () => response.destroy());
      if (plan === "drop") return void response.destroy();
      if (plan === "stall") return;
      response.writeHead(answer.statusCode, answer.headers);
      if (typeof plan === "function") return plan(answer, response);
      if (plan !== "halve") return void answer.pipe(response);
      answer.once("data", (part) => response.write(part.subarray(0, part.length / 2), () => response.destroy()));
    });
    onward.on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
    asked.pipe(onward);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => server.closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, calls, cut, close: () => (server.close(), cut()) };
}
