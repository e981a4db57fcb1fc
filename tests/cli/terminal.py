"""Runs the offline commands in this process, as a terminal would."""

import json

import typer
from typer.testing import CliRunner

from roundkeeper.cli.play import play
from roundkeeper.cli.roll import odds, roll
from roundkeeper.cli.simulate import simulate

APP = typer.Typer()
for command in (play, roll, odds, simulate):
    APP.command()(command)


def run(*arguments, charset="utf-8", **environment):
    """Returns what was printed. A refusal is raised."""
    result = CliRunner(charset=charset).invoke(
        APP, list(map(str, arguments)), env={"COLUMNS": "200"} | environment, catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def saved(folder, scenario):
    file = folder / "scenario.json"
    file.write_text(json.dumps(scenario), encoding="utf-8")
    return file


def duel(*commands, name="Nadia", policies=None, **setup):
    nadia = {"health": 11, "abilities": [{"name": "Scuffling", "rating": 8}], "policies": policies}
    guard = {"role": "minor", "health": 5, "hitThreshold": 4, "weapons": [{"id": "sword"}]}
    sides = [{"id": "crew", "members": ["nadia"]}, {"id": "foes", "members": ["guard"]}]
    opening = [
        {"putCharacter": {"id": "nadia", "name": name, "gumshoe": nadia}},
        {"putCharacter": {"id": "guard", "name": "Guard", "gumshoe": guard}},
        {"startEncounter": {"sides": sides, "first": "crew"}},
    ]
    return {"ruleset": "gumshoe", "seed": "demo", "commands": [*opening, *commands]} | setup


def attack(attacker, target, spend=0, **faces):
    dice = [{"purpose": purpose, "faces": queue} for purpose, queue in faces.items()]
    return {"attack": {"attacker": attacker, "target": target, "gumshoe": {"spend": spend}, "dice": dice}}
