"""Postgres, which holds every fact, and Redis, which only makes things quicker. Neither knows any rules."""
