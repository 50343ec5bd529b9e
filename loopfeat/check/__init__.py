"""Catching a loop that has lost its parallelism: baselines, matching, rules and CI formats."""
