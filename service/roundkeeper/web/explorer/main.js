// The GraphQL explorer: an editor, its answer, and the schema.

import { byId, h, redraw } from "../common/dom.js";
import { compactJson, post, send } from "../common/http.js";
import { keepKeyIn, recall, remember } from "../common/memory.js";
import { attempt, complain, parseJson } from "../common/notice.js";
import { colored } from "../common/snippets.js";
import { EXAMPLES } from "./examples.js";
import { showSchema } from "./schema.js";
import { subscribe } from "./subscription.js";

let running = null;

keepKeyIn(byId("key"));
redraw(byId("examples"), Object.keys(EXAMPLES).map((name) => h("option", name)));
byId("examples").onchange = loadExample;
byId("stop").onclick = () => running.abort();
byId("editor").onsubmit = (event) => attempt(run)(event);
byId("editor").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) attempt(run)(event);
};
loadExample();
showSchema().catch(complain);

function loadExample() {
  const [query, variables] = EXAMPLES[byId("examples").value](recall("campaign") ?? "Create a campaign first");
  byId("query").value = query;
  byId("variables").value = compactJson(variables);
}

async function run() {
  const query = byId("query").value;
  const asked = { query, variables: parseJson(byId("variables").value.trim() || "{}", "The text under Variables") };
  running?.abort();
  const mine = (running = new AbortController());
  byId("stop").hidden = false;
  byId("status").textContent = "";
  redraw(byId("answer"));
  try {
    await (/^\s*subscription\b/m.test(query) ? follow : ask)(asked, mine.signal);
  } finally {
    if (running === mine) byId("stop").hidden = true;
  }
}

async function ask(asked, signal) {
  const began = performance.now();
  const answer = await (await send(post("/graphql", asked), recall("key"), signal)).json();
  byId("status").textContent = `${answer.errors ? "refused" : "done"} in ${Math.round(performance.now() - began)} ms`;
  if (answer.data?.createCampaign?.id) remember("campaign", answer.data.createCampaign.id);
  redraw(byId("answer"), colored(compactJson(answer)));
}

function follow(asked, signal) {
  let count = 0;
  return subscribe(asked, recall("key"), signal, (answer) => {
    byId("status").textContent = `${++count} received, newest first`;
    byId("answer").prepend(h("span", colored(`${compactJson(answer)}\n`)));
  });
}
