"""Runs a printed call as a visitor would, in a real shell."""

import json
import os
import subprocess


def run(command, key):
    shell = subprocess.run(
        ["sh", "-c", command], env={"PATH": os.environ["PATH"], "KEY": key}, capture_output=True, check=True
    )
    answer = json.loads(shell.stdout)
    assert not {"errors", "detail"} & set(answer), (command, answer)
    return next(iter(answer["data"].values())) if "data" in answer else answer
