"""Calls Roundkeeper with the standard library, and repeats a call whose answer was lost."""

import json
import os
import random
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Json = dict[str, Any]

ATTEMPTS = 6
PASSING = (429, 502, 503, 504)


class Refused(Exception):
    """The service turned the call down. `problem["code"]` says why."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.problem = problem


class Roundkeeper:
    def __init__(self, url: str, key: str, backoff_seconds: float = 0.25) -> None:
        self._url, self._key, self._backoff_seconds = url.rstrip("/"), key, backoff_seconds

    @classmethod
    def from_environment(cls) -> "Roundkeeper":
        if not (key := os.environ.get("ROUNDKEEPER_API_KEY")):
            raise SystemExit("Set ROUNDKEEPER_API_KEY to the key that `make run` printed.")
        return cls(os.environ.get("ROUNDKEEPER_URL", "http://127.0.0.1:8000"), key)

    def resolve(self, scenario: Json) -> Json:
        """It stores nothing, so it needs no idempotency key."""
        return self._repeat("/v1/resolve", scenario, {})

    def write(self, path: str, body: Json, idempotency_key: str) -> Json:
        """For commands, `batch` and `createCampaign`. Tokens take no key, so they must not be made through this."""
        return self._repeat(path, body, {"Idempotency-Key": idempotency_key})

    def _repeat(self, path: str, body: Json, headers: dict[str, str]) -> Json:
        headers = headers | {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        request = Request(self._url + path, json.dumps(body).encode(), headers)
        attempt = 1
        while True:
            wait = self._backoff_seconds * 2**attempt * random.uniform(0.25, 0.5)
            try:
                with urlopen(request, timeout=30) as response:
                    answer: Json = json.load(response)
                    return answer
            except HTTPError as error:
                with error:
                    if error.code not in PASSING or attempt == ATTEMPTS:
                        if error.headers.get_content_type() == "application/problem+json":
                            raise Refused(json.load(error)) from None
                        raise
                    asked = error.headers.get("Retry-After", "")
                    wait += int(asked) if asked.isdecimal() else 0
            except (OSError, HTTPException):
                if attempt == ATTEMPTS:
                    raise
            time.sleep(wait)
            attempt += 1
