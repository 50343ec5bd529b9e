"""Loops that are parallel only under a condition, run on both sides of its edge."""
