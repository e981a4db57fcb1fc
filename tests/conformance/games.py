from roundkeeper.rulesets import RULESETS
from tests import tiny

GAMES = {ruleset.id: ruleset for ruleset in [*RULESETS, tiny.RULESET]}
