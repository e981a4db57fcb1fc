"""The registry. A new game is one folder beside these, and one line here."""

from roundkeeper.engine.ruleset import AnyRuleset
from roundkeeper.rulesets import carnage, gumshoe

RULESETS: tuple[AnyRuleset, ...] = (carnage.RULESET, gumshoe.RULESET)
