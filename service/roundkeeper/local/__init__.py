"""Starts a private Postgres and Redis under a data directory, for a service that was given no URLs."""

from roundkeeper.local.errors import LocalError
from roundkeeper.local.folders import default_data_dir
from roundkeeper.local.postgres import LocalPostgres, running_database_url
from roundkeeper.local.redis import LocalRedis

__all__ = ["LocalError", "LocalPostgres", "LocalRedis", "default_data_dir", "running_database_url"]
