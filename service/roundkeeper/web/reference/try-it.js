// Sends one operation, and shows its answer as it arrives.

import { h, redraw } from "../common/dom.js";
import { compactJson, send, textOf } from "../common/http.js";
import { recall, remember } from "../common/memory.js";
import { attempt } from "../common/notice.js";
import { codeBlock, colored, copyButton, curl } from "../common/snippets.js";
import { sample } from "./schemas.js";

const MOST_SHOWN = 500_000;

export function tryIt(api, operation) {
  const fields = operation.parameters.map((parameter) => {
    const value = parameter.name === "campaign" ? recall("campaign") : null;
    return { ...parameter, input: h("input", { required: parameter.required, value, autocapitalize: "off" }) };
  });
  const types = Object.keys(operation.requestBody?.content ?? {});
  const type = h("select", types.map((each) => h("option", each)));
  const model = types.length === 1 && operation.requestBody.content[types[0]].schema;
  const body = h("textarea", { rows: 7, spellcheck: "false" }, model ? compactJson(sample(api, model)) : "");
  const [command, status] = [h("div.stack"), h("span", { role: "status" })];
  const output = h("pre.code.output", { hidden: true, tabindex: 0 });
  const stop = h("button", { type: "button", hidden: true }, "Stop");

  const request = () => requestFor(operation, fields, types.length ? { type: type.value, text: body.value } : null);
  const showCommand = () => {
    const text = curl(request());
    redraw(command, h("div.bar", h("h3", "From a shell"), copyButton("Copy", text)), codeBlock(text));
  };
  const onsubmit = attempt(async () => {
    const stopping = new AbortController();
    stop.onclick = () => stopping.abort();
    stop.hidden = false;
    try {
      const response = await send(request(), recall("key"), stopping.signal);
      redraw(status, h(response.ok ? "span.badge.good" : "span.badge.bad", String(response.status)));
      const answer = await showAnswer(response, output);
      if (response.ok && answer?.seedHash) remember("campaign", answer.id);
    } finally {
      stopping.abort();
      stop.hidden = true;
    }
  });
  showCommand();
  return h("form.stack", { onsubmit, oninput: showCommand },
    h("h3", "Try it"),
    fields.map(({ name, input }) => h("label.field", name, input)),
    types.length > 1 && h("label.field", "Content-Type", type),
    types.length > 0 && h("label.field", "Body", body),
    h("div.bar", h("div.row", h("button.primary", "Send"), stop), status),
    output,
    command);
}

function requestFor({ method, path, security }, fields, body) {
  const [query, headers] = [new URLSearchParams(), body ? { "Content-Type": body.type } : {}];
  for (const { name, in: place, input } of fields) {
    const value = input.value.trim();
    if (!value) continue;
    if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (place === "query") query.set(name, value);
    else headers[name] = value;
  }
  return { method, path: String(query) ? `${path}?${query}` : path, headers, body: body?.text, keyless: security?.length === 0 };
}

/** Returns the answer, if it is JSON. */
async function showAnswer(response, output) {
  let text = "";
  output.hidden = false;
  output.textContent = "";
  for await (const part of textOf(response)) {
    output.textContent = text += part;
    if (text.length > MOST_SHOWN) return output.append("\n… The rest is not shown.");
  }
  if (!response.headers.get("Content-Type")?.includes("json")) return undefined;
  const answer = JSON.parse(text);
  redraw(output, colored(compactJson(answer)));
  return answer;
}
