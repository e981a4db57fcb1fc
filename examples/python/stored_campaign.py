"""A backend that lets Roundkeeper keep the game, and names each call so that none is ever applied twice.

    ROUNDKEEPER_API_KEY=... python examples/python/stored_campaign.py MATCH

Stop it at any point and run it again with the same MATCH: it gets the same results back, and then goes on.
"""

import sys
from hashlib import sha256

from roundkeeper_http import Json, Refused, Roundkeeper

NOA = {
    "role": "player",
    "health": 15,
    "speed": 2,
    "skills": [{"name": "Unarmed & Fists", "score": 60}, {"name": "Dodge", "score": 55}],
    "weapons": [{"id": "claw", "skill": "Unarmed & Fists", "damage": "d6", "damageType": "slashing"}],
}
SIDES = [{"id": "heroes", "members": ["noa"]}, {"id": "foes", "spawn": [{"creature": "skeletal-horror"}]}]
OPENING: list[Json] = [
    {"putCharacter": {"id": "noa", "name": "Noa", "carnage": NOA}},
    {"startEncounter": {"sides": SIDES, "first": "heroes"}},
]
ATTACK = {"attacker": "noa", "target": "skeletal-horror-1"}


def next_move(last: Json) -> tuple[str, Json]:
    """It depends on the last result alone, because a key may be sent again only with the same input."""
    if last["prompt"]:
        return "answer", {"default": True}
    has_just_begun = last["operation"] == "startEncounter" or any(
        event["type"] == "roundStarted" for event in last["events"]
    )
    if has_just_begun and "noa" in last["tracker"]["turn"]:
        return "attack", ATTACK
    return "end-round", {}


def play(service: Roundkeeper, path: str, last: Json) -> Json:
    def send(operation: str, body: Json) -> Json:
        version = last["version"]
        return service.write(f"{path}/{operation}", body | {"expectedVersion": version}, f"after-{version}")

    operation, body = next_move(last)
    try:
        return send(operation, body)
    except Refused as refusal:
        # A condition such as Dazed forbids the attack. On a second run, its key has gone to the round's end.
        if operation != "attack" or refusal.problem["code"] not in ("illegalMove", "keyReused"):
            raise
        return send("end-round", {})


def fight(service: Roundkeeper, match: str) -> Json:
    # The seed makes this example repeat. A real game leaves it out, and gets one that nobody can guess.
    campaign = {"name": "Arena", "ruleset": "carnage", "externalId": match, "seed": "arena"}
    # Hashed, so that any name fits in a header.
    created = service.write("/v1/campaigns", campaign, f"match-{sha256(match.encode()).hexdigest()}")
    path = f"/v1/campaigns/{created['id']}"
    # A command's key is scoped to its campaign, so it need only be unique there.
    result: Json = service.write(f"{path}/batch", {"commands": OPENING}, "opening")["results"][-1]
    while not result["tracker"]["over"]:
        result = play(service, path, result)
        for event in result["events"]:
            print(event["text"])
    return result


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit("Give the match a name: stored_campaign.py MATCH")
    print("Winner:", fight(Roundkeeper.from_environment(), sys.argv[1])["tracker"]["winner"])
