"""One Postgres, one Redis and one service for the whole run. Each starts only when a test first asks for it."""

import pytest

from tests.servers import fresh_database, postgres_server, redis_server
from tests.serving import Server


@pytest.fixture(scope="session")
def postgres_url():
    with postgres_server() as url:
        yield url


@pytest.fixture(scope="session")
def redis_url():
    with redis_server() as url:
        yield url


@pytest.fixture(scope="session")
def database_url(postgres_url):
    with fresh_database(postgres_url) as url:
        yield url


@pytest.fixture
def empty_database(postgres_url):
    with fresh_database(postgres_url) as url:
        yield url


@pytest.fixture(scope="session")
def server(database_url, redis_url):
    with Server(database_url, redis_url, join_rate_limit="off") as running:
        yield running
        assert '"level":"error"' not in running.output, [
            line for line in running.output.splitlines() if "error" in line
        ]
