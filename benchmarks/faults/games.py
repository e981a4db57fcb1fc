"""A long fight in each game, and the commands that the clients choose from."""

from random import Random
from typing import Any

Json = dict[str, Any]

_SHEETS: Json = {
    "gumshoe": {"role": "player", "health": 5000, "abilities": [{"name": "Scuffling", "rating": 8}]},
    "carnage": {
        "role": "player",
        "health": 5000,
        "skills": [{"name": "Unarmed & Fists", "score": 60}, {"name": "Dodge", "score": 40}],
        "weapons": [{"id": "claw", "skill": "Unarmed & Fists", "damage": "d6", "damageType": "slashing"}],
    },
}
RULESETS = list(_SHEETS)
_START = {"sides": [{"id": "red", "members": ["ash"]}, {"id": "blue", "members": ["elm"]}], "first": "red"}
_ROWS = "Roll,Result\n1-2,Sound rope\n3-4,Sound lamp\n5-6,Sound map\n"


def opening(ruleset: str) -> list[Json]:
    return [
        {"configure": {"settings": {"maxRounds": 10_000}}},
        {"importTable": {"id": "loot", "name": "Loot", "file": _ROWS}},
        *({"putCharacter": {"id": id, ruleset: _SHEETS[ruleset]}} for id in ("ash", "elm")),
        {"startEncounter": _START},
    ]


def choose(dice: Random) -> tuple[str, Json]:
    """A path and its body. Some are out of turn, as they would be from several players at once."""
    attacker, target = dice.sample(["ash", "elm"], 2)
    roll, draw = {"formula": "4d6kh3"}, {"table": "loot"}
    return dice.choice(
        [
            *[("attack", {"attacker": attacker, "target": target})] * 3,
            ("end-round", {}),
            ("answer", {"default": True}),
            ("roll", roll),
            ("graphql", roll),
            ("draw", draw),
            ("batch", {"commands": [{"roll": roll}, {"draw": draw}, {"roll": roll}]}),
        ]
    )
