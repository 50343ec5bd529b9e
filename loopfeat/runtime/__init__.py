"""Instrumenting, building and running a program. Only `measure` and `verify` come here."""
