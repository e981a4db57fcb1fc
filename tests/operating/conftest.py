import sys

import pytest

from tests.operating.sizes import LOWERED
from tests.servers import fresh_database
from tests.serving import Server

# `ulimit -d` counts thread stacks too. It is below the memory limit in deploy/.
_CAPPED = ["sh", "-c", f'ulimit -d {700 * 1024} && exec "$@"', "sh", sys.executable, "-m", "roundkeeper", "serve"]


@pytest.fixture(scope="session")
def capped(postgres_url, redis_url):
    """A service that fails if it ever takes 700 MiB."""
    limits = {f"limit_{name}": value for name, value in LOWERED.items()}
    with (
        fresh_database(postgres_url) as url,
        Server(url, redis_url, command=_CAPPED, join_rate_limit="off", **limits) as running,
    ):
        yield running
        assert running.process.poll() is None
        assert [line for line in running.output.splitlines() if '"level":"error"' in line] == []


@pytest.fixture
def api_url(capped):
    return capped.url
