"""Holding the static features against the events of a run."""
