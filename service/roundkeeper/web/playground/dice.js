// Charts a formula, or rolls it into the campaign's log.

import { byId, redraw } from "../common/dom.js";
import { attempt, complain } from "../common/notice.js";
import { chart } from "./chart.js";
import { asRest } from "./operations.js";

export function showDice(game) {
  const field = byId("formula");
  const draw = (formula, odds) => redraw(byId("chart"), chart(formula, odds));
  byId("dice").onsubmit = attempt(async () => {
    const formula = field.value;
    draw(formula, await game.call("odds", { formula }, null));
  });
  byId("roll").hidden = game.campaign.viewer.role === "spectator";
  byId("roll").onclick = attempt(() => game.command({ roll: { formula: field.value } }));

  // The first chart is nobody's action, so it stays out of the list of calls.
  const formula = (field.value = field.defaultValue);
  game.fetch(asRest({ name: "odds", input: { formula } })).then((odds) => draw(formula, odds), complain);
}
