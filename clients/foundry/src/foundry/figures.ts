/** Foundry's tokens and combatants, as the rest of the module sees them. */

import { Mistake } from "../mistakes.js";
import type { Fighter, Figure } from "../tabletop.js";

function figureOf(actor: Actor.Implementation, name: string): Figure {
  return {
    id: actor.token?.id ?? actor.id!,
    name,
    character: actor.getFlag("roundkeeper", "character"),
    async link(character) {
      await actor.setFlag("roundkeeper", "character", character);
    },
    data: () => actor.toObject(),
  };
}

/** The selected token, or else the user's own character. */
export function selected(): Figure {
  const [token, ...more] = canvas?.tokens?.controlled ?? [];
  const actor = token ? token.actor : game.user?.character;
  if (!actor || more.length) throw new Mistake("Select one token that has an actor.");
  return figureOf(actor, token?.name ?? actor.name);
}

export function targeted(): Figure {
  const [token, ...more] = game.user?.targets ?? [];
  if (!token?.actor || more.length) throw new Mistake("Target one token that has an actor.");
  // A player may not know a token's name.
  return figureOf(token.actor, token.isOwner ? token.name : "The target");
}

export function fighterOf({ actor, name, token, hidden }: Combatant.Implementation): Fighter | undefined {
  if (!actor) return undefined;
  const hostile = token?.disposition === CONST.TOKEN_DISPOSITIONS.HOSTILE;
  return { figure: figureOf(actor, name ?? actor.name), hostile, hidden: Boolean(hidden) };
}

export function fightersOf(combat: Combat.Implementation | null | undefined): Fighter[] {
  if (!combat) throw new Mistake("Put the tokens in the combat tracker first.");
  return combat.combatants.contents.flatMap((combatant) => fighterOf(combatant) ?? []);
}
