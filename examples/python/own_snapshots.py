"""A backend that keeps each game in its own database, and uses Roundkeeper only to resolve moves.

ROUNDKEEPER_API_KEY=... python examples/python/own_snapshots.py
"""

import sqlite3
from contextlib import closing

from roundkeeper_http import Json, Roundkeeper

NADIA = {
    "health": 11,
    "abilities": [{"name": "Scuffling", "rating": 8}],
    "weapons": [{"id": "fists", "ability": "Scuffling", "damage": -2}],
}
SIDES = [{"id": "crew", "members": ["nadia"]}, {"id": "foes", "spawn": [{"creature": "thug"}]}]
OPENING: list[Json] = [
    {"putCharacter": {"id": "nadia", "name": "Nadia", "gumshoe": NADIA}},
    {"startEncounter": {"sides": SIDES, "first": "crew"}},
]


class Overtaken(Exception):
    """Another move of the same game was saved first. This one did not happen."""


class Games:
    """A snapshot holds the seed and every hidden value, so it stays here. Results are the GM's view."""

    def __init__(self, service: Roundkeeper, database: sqlite3.Connection) -> None:
        self._service, self._database = service, database
        database.execute("CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, snapshot TEXT NOT NULL)")

    def start(self, game: str, scenario: Json) -> Json:
        answer = self._service.resolve(scenario)
        with self._database:
            self._database.execute("INSERT INTO games VALUES (?, ?)", (game, answer["snapshot"]))
        result: Json = answer["results"][-1]
        return result

    def play(self, game: str, command: Json) -> Json:
        row = self._database.execute("SELECT snapshot FROM games WHERE id = ?", (game,)).fetchone()
        if row is None:
            raise KeyError(game)
        answer = self._service.resolve({"snapshot": row[0], "commands": [command]})
        # Saved only over the snapshot that it came from, or one of two moves at once would be lost.
        with self._database:
            save = "UPDATE games SET snapshot = ? WHERE id = ? AND snapshot = ?"
            if not self._database.execute(save, (answer["snapshot"], game, row[0])).rowcount:
                raise Overtaken(game)
        result: Json = answer["results"][0]
        return result


def fight(games: Games, game: str) -> Json:
    # The seed makes this example repeat. A real game leaves it out, and gets one that nobody can guess.
    result = games.start(game, {"ruleset": "gumshoe", "seed": "dockside", "commands": OPENING})
    while not result["tracker"]["over"]:
        command: Json = {"endRound": {}}
        if turn := result["tracker"]["turn"]:
            command = {"attack": {"attacker": turn[0], "target": "thug-1" if turn[0] == "nadia" else "nadia"}}
        result = games.play(game, command)
        for event in result["events"]:
            print(event["text"])
    return result


if __name__ == "__main__":
    with closing(sqlite3.connect(":memory:")) as connection:
        last = fight(Games(Roundkeeper.from_environment(), connection), "dockside")
    print("Winner:", last["tracker"]["winner"])
