"""Symbolic execution: one pass over a function that finds what each loop touches, and when."""
