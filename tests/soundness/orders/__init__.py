"""Loops from templates, judged by running their iterations in other orders."""
