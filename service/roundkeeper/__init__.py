"""Roundkeeper resolves tabletop combat, and gives the same results for the same seed."""
