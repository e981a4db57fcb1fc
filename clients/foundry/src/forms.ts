/** The contents of dialogs. Users' text goes here and never on a button, whose label may be taken as HTML. */

import { html, type Html } from "./html.js";
import type { Tabletop } from "./tabletop.js";

export function field(label: string, name: string, value = ""): Html {
  return html`<div class="form-group">
    <label>${label} <input type="text" name="${name}" value="${value}" autocomplete="off" /></label>
  </div>`;
}

/** Gives nothing if the dialog is closed. */
export async function choose<T extends { label: string }>(
  tabletop: Tabletop,
  question: string,
  choices: T[],
  { preferred, signal }: { preferred?: T; signal?: AbortSignal } = {},
): Promise<T | undefined> {
  const options = choices.map(
    (each, index) => html`<option value="${index}" ${each === preferred ? "selected" : ""}>${each.label}</option>`,
  );
  const form = html`<label>
    <p>${question}</p>
    <select name="choice" autofocus>
      ${options}
    </select>
  </label>`;
  const fields = await tabletop.ask(form, signal);
  return fields && choices[Number(fields.choice)];
}
