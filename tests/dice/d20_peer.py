"""Rolls formulas in the d20 package: JSON pairs of formula and faces in, totals out. Run with d20 on the path."""

import json
import sys
from types import SimpleNamespace

import d20

# d20 picks dice through sets, so which of two dice is rerolled first varies. The totals do not.
faces = []


def next_face(start, stop=None, step=1):
    face = faces.pop(0)
    return face - 1 if stop is None else face


d20.expression.random = SimpleNamespace(randrange=next_face)
roller = d20.Roller(d20.RollContext(max_rolls=100_000))
answers = []
for formula, faces in json.load(sys.stdin):
    try:
        answers.append([roller.roll(formula).total, len(faces)])
    except (d20.RollError, IndexError) as error:
        answers.append(repr(error))
json.dump(answers, sys.stdout)
