"""Comparing each claim of the analysis with the replay."""
