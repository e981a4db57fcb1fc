// The REST reference: every operation in /openapi.json, by topic.

import { byId, folded, h, prose, redraw } from "../common/dom.js";
import { fetchJson } from "../common/http.js";
import { keepKeyIn } from "../common/memory.js";
import { complain } from "../common/notice.js";
import { fieldLine, resolved, schemaView } from "./schemas.js";
import { tryIt } from "./try-it.js";

keepKeyIn(byId("key"));
fetchJson({ path: "/openapi.json" }).then(show).catch(complain);

function show(api) {
  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })));
  const topics = api.tags.map(({ name }) => h("section.topic", { id: name.replaceAll(" ", "-") },
    h("h2", name),
    h("div.card", operations.filter(({ tags }) => tags.includes(name)).map((operation) => entry(api, operation)))));
  const nothing = h("p.hint", { hidden: true }, "No operation matches.");
  byId("about").textContent = `${api.info.title} ${api.info.version}. ${api.info.description}`;
  redraw(byId("topics"), topics.map(({ id, firstChild }) => h("a", { href: `#${id}` }, firstChild.textContent)));
  redraw(byId("operations"), topics, nothing);

  byId("search").oninput = ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    for (const topic of topics) {
      const entries = [...topic.querySelectorAll(".operation")];
      for (const each of entries) each.hidden = !`${each.id} ${each.firstChild.textContent}`.toLowerCase().includes(wanted);
      topic.hidden = entries.every((each) => each.hidden);
    }
    nothing.hidden = topics.some((topic) => !topic.hidden);
  };
  addEventListener("hashchange", openLinked);
  openLinked();
}

/** `/docs#attack` opens that operation. */
function openLinked() {
  const linked = byId(location.hash.slice(1));
  if (linked?.matches(".operation")) linked.open = true;
  linked?.scrollIntoView();
}

function entry(api, operation) {
  const { method, path, description, operationId } = operation;
  const [purpose, ...rest] = description.split("\n\n");
  const summary = [h("span.method", { "data-method": method }, method), h("code", path), h("span.hint", prose(purpose))];
  const details = folded("details.operation", summary, () => h("div.halves",
    h("div.stack", rest.map((text) => h("p", prose(text))), contract(api, operation)),
    tryIt(api, operation)));
  details.id = operationId;
  return details;
}

function contract(api, { parameters, requestBody, responses }) {
  const bodies = ({ content }) => Object.entries(content).map(([type, { schema }]) => [
    h("p.hint", type),
    schemaView(api, schema),
  ]);
  const answer = ([status, response]) => {
    const known = resolved(api, response);
    const summary = [h(status < 300 ? "span.badge.good" : "span.badge", status), " ", prose(known.description)];
    const details = folded("details.answer", summary, () => bodies(known));
    details.open = status < 300;
    return details;
  };
  const parameter = ({ name, schema, description, required, in: place }) =>
    fieldLine(api, name, { ...schema, description }, [place, required && "required"]);
  return [
    parameters.length > 0 && [h("h3", "Parameters"), h("ul.fields", parameters.map(parameter))],
    requestBody && [h("h3", "Body"), requestBody.description && h("p", requestBody.description), bodies(requestBody)],
    h("h3", "Answers"),
    Object.entries(responses).map(answer),
  ];
}
