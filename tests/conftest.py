"""One Postgres, one Redis and one service for the whole run. Each starts only when a test first asks for it."""

import pytest

from tests.calling import GraphQL, Rest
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


@pytest.fixture
def api_url(server):
    """Where `api`, `rest` and `graphql` call. A folder with a service of its own replaces it."""
    return server.url


@pytest.fixture(params=[Rest, GraphQL], ids=["rest", "graphql"])
def api(request, api_url):
    return request.param(api_url)


@pytest.fixture
def rest(api_url):
    return Rest(api_url)


@pytest.fixture
def graphql(api_url):
    return GraphQL(api_url)
