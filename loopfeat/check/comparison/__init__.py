"""Matching the loops of two versions, and what became of each."""
