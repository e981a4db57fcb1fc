import pytest

from tests.serving import Server, roundkeeper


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
