"""Plays many fights in every game, and reports each kind of fault once, with the campaigns that show it."""

import argparse
import json
import re
import sys
import time
import traceback
from collections import Counter, defaultdict

from tests.conformance.campaign import FIGHTS, Campaign
from tests.conformance.games import GAMES


def run(ruleset, fights, first, light):
    seen, faults, began = Counter(), defaultdict(list), time.process_time()
    for number, done in enumerate(range(0, fights, FIGHTS), first):
        campaign = Campaign(ruleset, number, light=light)
        try:
            campaign.play(min(FIGHTS, fights - done))
        except Exception as fault:
            place = traceback.extract_tb(fault.__traceback__)[-1]
            kind = f"{place.name}: {type(fault).__name__}: {re.sub(r'[0-9]+', 'N', str(fault)).split(':')[0][:80]}"
            if not faults[kind]:
                print(f"\n{ruleset.id}, campaign {number}, at {json.dumps(campaign.sending)}")
                traceback.print_exception(fault, limit=-4, file=sys.stdout)
                sys.stdout.flush()
            faults[kind].append(number)
        seen += campaign.seen
        if done and done % (100 * FIGHTS) == 0:
            print(f"{ruleset.id}: {seen['fights']:,} fights so far", file=sys.stderr)
    totals = (
        "fights",
        "fights won",
        "fights drawn",
        "marked fights drawn",
        "commands",
        "listed moves tried",
        "refusals",
    )
    print(f"\n{ruleset.id}: {', '.join(f'{seen[name]:,} {name}' for name in totals)}")
    print(
        f"  {sum(map(len, faults.values()))} campaigns with a fault, in {time.process_time() - began:.0f} CPU seconds"
    )
    for kind, numbers in faults.items():
        print(f"  {len(numbers)} × {kind} (campaigns {', '.join(map(str, numbers[:5]))})")
    types = [event.model_fields["type"].default for event in ruleset.events]
    print(f"  events that never came up: {', '.join(t for t in types if not seen[f'event {t}']) or 'none'}", flush=True)
    return not faults


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.conformance", description=__doc__)
    parser.add_argument("--fights", type=int, default=100, help="for each game")
    parser.add_argument("--ruleset", choices=GAMES, action="append", help="by default all")
    parser.add_argument("--campaign", type=int, default=0, help=f"the first to play; each has {FIGHTS} fights")
    parser.add_argument("--light", action="store_true", help="check only the commands that are played")
    asked = parser.parse_args()
    passed = [run(GAMES[id], asked.fights, asked.campaign, asked.light) for id in asked.ruleset or GAMES]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
