import pytest

from tests.calling import GraphQL, Rest
from tests.serving import Server, roundkeeper


@pytest.fixture(params=[Rest, GraphQL], ids=["rest", "graphql"])
def api(request, server):
    return request.param(server.url)


@pytest.fixture
def rest(server):
    return Rest(server.url)


@pytest.fixture
def graphql(server):
    return GraphQL(server.url)


@pytest.fixture(scope="session")
def replica(server):
    """A second process on the same database, which hashes strings differently."""
    with Server(server.database_url, server.redis_url, env={"PYTHONHASHSEED": "12345"}) as running:
        yield running


@pytest.fixture(scope="session")
def stranger_key(server):
    made = roundkeeper("keys", "create", "stranger", database_url=server.database_url)
    assert made.returncode == 0, made.stderr
    return made.stdout.strip()
