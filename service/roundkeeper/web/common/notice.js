// Tells the visitor what went wrong.

import { byId, h } from "./dom.js";

export const dismiss = () => byId("notice").replaceChildren();

export function complain(error) {
  if (error.name === "AbortError") return;
  byId("notice").replaceChildren(h("p", error.message), h("button", { onclick: dismiss }, "Dismiss"));
}

/** Makes an event handler of an action that may fail. It ignores a second press while the first is at work. */
export function attempt(action) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    dismiss();
    try {
      await action(event);
    } catch (error) {
      complain(error);
    } finally {
      busy = false;
    }
  };
}

export function parseJson(text, what) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${what} is not JSON: ${error.message}`);
  }
}
