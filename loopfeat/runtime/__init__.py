"""Instrumenting, building and running a program: a base, and a folder for each command on it."""
