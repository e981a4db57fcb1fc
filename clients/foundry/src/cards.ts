/** A result as a chat message. */

import type { Result } from "roundkeeper-client";
import { html, unenriched } from "./html.js";
import type { Card } from "./tabletop.js";

// Announcing these would give away what the GM is preparing.
const PREPARATION = ["putCharacter", "importActor", "removeCharacter", "importTable", "removeTable", "configure"];

export function isNews({ operation, events, dice }: Result): boolean {
  return events.length + dice.length > 0 && !PREPARATION.includes(operation ?? "");
}

export function cardOf(campaign: string, result: Result): Card {
  const lines = result.events.map((event) => html`<p>${unenriched(event.text)}</p>`);
  // Foundry draws no dice of its own in a message that has content.
  const dice = result.dice.map((used) => `${used.purpose} d${used.sides}: ${used.faces.join(", ")}`).join(" · ");
  return {
    // An id is 16 letters and digits. Six in base 36 hold any version.
    id: campaign.slice(-10) + result.version.toString(36).padStart(6, "0"),
    content: html`<div class="roundkeeper">${lines}${dice && html`<p><small>${unenriched(dice)}</small></p>`}</div>`,
    rolls: result.foundry ?? [],
  };
}
