"""Sends a fixed list of requests through wrk, and insists on the right answer to each."""

import json
import shutil
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple
from uuid import uuid4

from benchmarks.fights import Campaign, batch_of
from benchmarks.stack import Broken, Worker

CONNECTIONS = 32
# Lua patterns. A digest covers those before it, so a batch's last one stands for them all.
DIGEST = '.*"digest":"(%x+)"'
TEXT = '"text":"(.-)"'

# What a client needs to narrate an attack and redraw its tracker.
_SELECTION = """{
  version digest events { type text } dice { purpose sides faces } prompt { id text }
  tracker { round turn over winner combatants { id health down conditions } }
}"""
_MUTATION = "mutation($campaign: ID!, $input: %sInput!, $key: String) { %s(%s) " + _SELECTION + " }"
_ARGUMENTS = "campaign: $campaign, input: $input, idempotencyKey: $key"


class Request(NamedTuple):
    path: str
    body: Any
    # What the pattern must find in the answer.
    proof: str
    key: str = ""


class Burst(NamedTuple):
    """How a server did on one list of requests. Times are in milliseconds."""

    per_second: float
    p50: float
    p99: float
    cpu_each: float


def over_rest(campaign: Campaign) -> Request:
    (command,) = campaign.take(1)
    return Request(f"{campaign.path}/{command.path}", command.body, command.digest, str(uuid4()))


def over_graphql(campaign: Campaign) -> Request:
    ((name, body, digest),) = campaign.take(1)
    query = _MUTATION % (name[0].upper() + name[1:], name, _ARGUMENTS)
    variables = {"campaign": campaign.id, "input": body, "key": str(uuid4())}
    return Request("/graphql", {"query": query, "variables": variables}, digest)


def as_batch(campaign: Campaign, size: int) -> Request:
    commands = campaign.take(size)
    return Request(f"{campaign.path}/batch", batch_of(commands), commands[-1].digest, str(uuid4()))


def require_wrk() -> None:
    if not shutil.which("wrk"):
        raise Broken("wrk is missing. Install it (apt install wrk, brew install wrk).")


def send(worker: Worker, requests: Sequence[Request], pattern: str = DIGEST) -> Burst:
    """The requests may overtake each other, so no two may be for one campaign."""
    with NamedTemporaryFile("w") as file:
        file.writelines(f"{path}\t{key}\t{proof}\t{json.dumps(body)}\n" for path, body, proof, key in requests)
        file.flush()
        options = ["-t1", f"-c{CONNECTIONS}", "-d120s", "--timeout=30s", "-s", Path(__file__).with_suffix(".lua")]
        cpu = worker.cpu_seconds()
        report = _run(["wrk", *options, worker.server.url, "--", file.name, worker.key, pattern])
        cpu = worker.cpu_seconds() - cpu
    if "answered" not in report:
        raise Broken(f"wrk did not get an answer to every request to {requests[0].path}.")
    correct, _, wrong = report["answered"].partition(" ")
    if int(correct) != len(requests):
        raise Broken(f"Only {correct} of {len(requests)} answers were right. The first wrong one: {wrong}")
    duration, p50, p99 = (float(value) / 1000 for value in report["microseconds"].split())
    return Burst(len(requests) * 1000 / duration, p50, p99, cpu * 1000 / len(requests))


def _run(command: list[Any]) -> dict[str, str]:
    """Each line of the output, by its first word."""
    report = {}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as wrk:
        try:
            for line in wrk.stdout or ():
                word, _, report[word] = line.rstrip("\n").partition(" ")
                if word == "answered":
                    # Left alone, wrk would wait out its whole duration.
                    wrk.send_signal(signal.SIGINT)
        finally:
            wrk.kill()
    return report
