"""What grows as a log, a fight or a worker's life gets longer."""

import time
from collections.abc import Iterator
from statistics import median, quantiles

from benchmarks.fights import SHEETS, Campaign
from benchmarks.figures import Figure
from benchmarks.load import as_batch, over_graphql, over_rest, send
from benchmarks.stack import Client, Stack

_STAGES = 10


def log(stack: Stack) -> Iterator[Figure]:
    entries = 1_000 if stack.quick else 10_000
    with stack.service() as worker, worker.client() as client:
        long, pairs = Campaign(client, "gumshoe"), []
        long.play_to(client, entries)
        # A new short campaign for every few commands, so that its log stays short.
        for _ in range(10 if stack.quick else 40):
            short = Campaign(client, "gumshoe")
            short.play_to(client, 100)
            pairs += _in_turns(client, long, short, 8)
    yield _ratio(f"A log of {entries:,} entries against 100", pairs, 1.2)


def crowd(stack: Stack) -> Iterator[Figure]:
    with stack.service() as worker, worker.client() as client:
        for ruleset in SHEETS:
            large, small = (Campaign(client, ruleset, combatants=size) for size in (100, 10))
            pairs = _in_turns(client, large, small, 100 if stack.quick else 300)
            yield _ratio(f"100 combatants against 10, {ruleset}", pairs, 10)


def memory(stack: Stack) -> Iterator[Figure]:
    count, began = 100 if stack.quick else 1_000, time.perf_counter()
    with stack.service() as worker:
        yield Figure("A worker's start, to its first answer", time.perf_counter() - began, "s")
        yield Figure("A worker's memory when idle", worker.megabytes(), "MB")
        with worker.client() as client:
            campaigns = [Campaign(client, ruleset, n) for n in range(count // len(SHEETS)) for ruleset in SHEETS]
        sizes = []
        for _ in range(_STAGES):
            # Ten commands for each campaign, by every way in.
            for carry in (over_rest, over_graphql):
                send(worker, [carry(campaign) for campaign in campaigns])
            send(worker, [as_batch(campaign, 8) for campaign in campaigns])
            sizes.append(worker.megabytes())
    commands, half = count * _STAGES * 10, sizes[_STAGES // 2 - 1]
    detail = f"over {count:,} campaigns; after each tenth: " + ", ".join(f"{size:.1f}" for size in sizes)
    yield Figure(f"A worker's memory after {commands:,} commands", sizes[-1], "MB", detail, at_most=200)
    yield Figure("Its growth over the second half", (sizes[-1] - half) / half * 100, "%", at_most=1)


def _in_turns(client: Client, large: Campaign, small: Campaign, attacks: int) -> list[tuple[float, float]]:
    return [(_time_attack(client, large), _time_attack(client, small)) for _ in range(attacks)]


def _time_attack(client: Client, campaign: Campaign) -> float:
    while campaign.play_one(client).name != "attack":
        pass
    return client.seconds * 1000


def _ratio(work: str, pairs: list[tuple[float, float]], target: float) -> Figure:
    large, small = zip(*pairs, strict=True)
    detail = " against ".join(
        f"p50 {median(ms):.2f} ms, p99 {quantiles(ms, n=100)[-1]:.1f} ms" for ms in (large, small)
    )
    return Figure(work, median(large) / median(small), "× the time", detail, at_most=target)
