"""Rolling in process, against the d20 package: `python benchmarks/dice.py`.

Both sides start from the formula's text each time, and both cache their parses. `d20.roll` makes its text only on
request, and so do we. The two take turns, and the best round of each counts.
"""

import json
import os
import statistics
import subprocess
import sys
import timeit
from pathlib import Path

from roundkeeper.dice import Stream, parse

FORMULAS = ("1d20+5", "4d6kh3", "8d6")
TARGET = 2.0
TURNS, ROUNDS, ROLLS = 3, 10, 300

TIME_D20 = f"""
import d20, json, timeit
best = lambda formula: min(timeit.repeat(lambda: d20.roll(formula).total, number={ROLLS}, repeat={ROUNDS}))
print(json.dumps([best(formula) for formula in {FORMULAS}]))
"""


def run_with_d20(arguments: list[str], given: str = "") -> str:
    """Runs Python with d20 on its path. It lives apart, because it pins an old parser under a current one's name."""
    peers = Path(sys.prefix) / "peers"
    if not (peers / "d20").is_dir():
        raise RuntimeError(f"The d20 package is missing. Install it with: pip install --target {peers} d20")
    environment = os.environ | {"PYTHONPATH": str(peers)}
    done = subprocess.run(
        [sys.executable, "-P", *arguments], input=given, env=environment, text=True, stdout=subprocess.PIPE, check=True
    )
    return done.stdout


def time_ours(formula: str) -> float:
    stream = Stream("benchmark")
    return min(timeit.repeat(lambda: parse(formula).roll(stream).total, number=ROLLS, repeat=ROUNDS))


def measure() -> dict[str, float]:
    """How many times d20's speed each formula rolls at, and the geometric mean."""
    theirs, ours = [], []
    for _ in range(TURNS):
        theirs.append(json.loads(run_with_d20(["-c", TIME_D20])))
        ours.append([time_ours(formula) for formula in FORMULAS])
    ratios = {
        formula: min(turn[index] for turn in theirs) / min(turn[index] for turn in ours)
        for index, formula in enumerate(FORMULAS)
    }
    return ratios | {"geometric mean": statistics.geometric_mean(ratios.values())}


if __name__ == "__main__":
    measured = measure()
    for name, ratio in measured.items():
        print(f"{name:>14}  {ratio:.2f} × d20")
    sys.exit(0 if measured["geometric mean"] >= TARGET else f"The target of {TARGET} × d20 was missed.")
