"""Iteration counts, footprints and growth."""
