"""Holding every claim about every loop of a program against runs of it."""
