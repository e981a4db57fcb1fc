"""Rolling in process, against the d20 package: `python -m benchmarks.dice`.

Both sides start from the formula's text each time, and both cache their parses. `d20.roll` makes its text only on
request, and so do we. The two take short turns, timed in CPU seconds, and the median of the turns' ratios counts.
"""

import os
import statistics
import subprocess
import sys
import time
import timeit
from pathlib import Path

from roundkeeper.dice import Stream, parse

FORMULAS = ("1d20+5", "4d6kh3", "8d6")
TARGET = 2.0
TURNS, ROLLS = 41, 1000

TIME_D20 = f"""
import d20, sys, time, timeit
for line in sys.stdin:
    formula = line.strip()
    print(timeit.timeit(lambda: d20.roll(formula).total, number={ROLLS}, timer=time.process_time), flush=True)
"""


def start_with_d20(*arguments: str) -> subprocess.Popen[str]:
    """Starts Python with d20 on its path. It lives apart, because it pins an old parser under a current one's name."""
    peers = Path(sys.prefix) / "peers"
    if not (peers / "d20").is_dir():
        raise RuntimeError(f"The d20 package is missing. Install it with: pip install --target {peers} d20")
    return subprocess.Popen(
        [sys.executable, "-P", *arguments],
        env=os.environ | {"PYTHONPATH": str(peers)},
        text=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )


def time_ours(formula: str) -> float:
    stream = Stream("benchmark")
    return timeit.timeit(lambda: parse(formula).roll(stream).total, number=ROLLS, timer=time.process_time)


def measure() -> dict[str, float]:
    """How many times d20's speed each formula rolls at, and the geometric mean."""
    turns: dict[str, list[float]] = {formula: [] for formula in FORMULAS}
    with start_with_d20("-c", TIME_D20) as d20:
        assert d20.stdin and d20.stdout
        for formula in FORMULAS * TURNS:
            print(formula, file=d20.stdin, flush=True)
            turns[formula].append(float(d20.stdout.readline()) / time_ours(formula))
    ratios = {formula: statistics.median(turns[formula]) for formula in FORMULAS}
    return ratios | {"geometric mean": statistics.geometric_mean(ratios.values())}


if __name__ == "__main__":
    measured = measure()
    for name, ratio in measured.items():
        print(f"{name:>14}  {ratio:.2f} × d20")
    sys.exit(0 if measured["geometric mean"] >= TARGET else f"The target of {TARGET} × d20 was missed.")
