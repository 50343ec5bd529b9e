"""Putting probes into a program's text."""
