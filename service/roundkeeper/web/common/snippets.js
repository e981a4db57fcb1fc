// Shows a request as a command for a POSIX shell, and copies it.

import { h } from "./dom.js";
import { ROOT } from "./http.js";

export const quoted = (text) => (/^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export function curl({ method = "GET", path, headers = {}, body, keyless }) {
  const implied = method === (body === undefined ? "GET" : "POST");
  return [
    `curl ${implied ? "" : `-X ${method} `}${quoted(ROOT + path)}`,
    ...(keyless ? [] : ['-H "Authorization: Bearer $KEY"']),
    ...Object.entries(headers).map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    // With -d, curl takes a body that starts with @ for a file's name.
    ...(body === undefined ? [] : [`${body.startsWith("@") ? "--data-raw" : "-d"} ${quoted(body)}`]),
  ].join(" \\\n  ");
}

/** The text, with the names and strings of any JSON in it marked for color. */
export function colored(text) {
  if (text.length > 100_000) return [text];
  const parts = text.split(/("(?:[^"\\\n]|\\.)*":?)/);
  return parts.map((part, index) => (index % 2 ? h(part.endsWith(":") ? "span.name" : "span.string", part) : part));
}

export const codeBlock = (text) => h("pre.code", { tabindex: 0 }, colored(text));

export function copyButton(label, text) {
  const button = h("button.small", { type: "button", "aria-live": "polite" }, label);
  button.addEventListener("click", async () => {
    button.textContent = (await copy(text)) ? "Copied" : "Could not copy";
    setTimeout(() => (button.textContent = label), 1500);
  });
  return button;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain HTTP has no navigator.clipboard.
    const focused = document.activeElement;
    const field = h("textarea.unseen", { readonly: true }, text);
    document.body.append(field);
    field.select();
    const done = document.execCommand("copy");
    field.remove();
    focused.focus();
    return done;
  }
}
