"""Random legal play that every ruleset must survive. `python -m tests.conformance` runs more than the tests do."""
