"""Races and sweeps."""
