"""Helpers for the tests of the front end."""

import csv
import io
import os
import subprocess
import sys
import warnings

import loopfeat
from loopfeat.frontend.reader import read_unit, source_from_bytes
from loopfeat.inputs.compile_database import preprocessing_flags
from loopfeat.settings import CompileFlags


def unit_of(source, std=None, name="test.c", flags=()):
    meaning = CompileFlags.of((), (), (), std).then(preprocessing_flags(flags, "."))
    return read_unit(source_from_bytes(name, source.encode()), meaning)


def constants(declarations, expressions, std=None, flags=()):
    """The value that the front end gives each integer constant expression."""
    probes = [f"long long probe_{n} = {expression};" for n, expression in enumerate(expressions)]
    unit = unit_of("\n".join([declarations, *probes]), std, flags=flags)
    assert not unit.guesses, [str(guess) for guess in unit.guesses]
    values = [v.initialiser for v in unit.statics if v.name.startswith("probe_")]
    return dict(zip(expressions, [getattr(value, "value", None) for value in values], strict=True))


def assert_compiler_agrees(declarations, expressions, flags=()):
    checks = [
        f'_Static_assert(({expression}) == {value}, "loopfeat gives {value}");'
        for expression, value in constants(declarations, expressions, flags=flags).items()
    ]
    command = [os.environ.get("CC", "cc"), *flags, "-fsyntax-only", "-w", "-x", "c", "-"]
    source = "\n".join([declarations, *checks])
    compiled = subprocess.run(command, input=source, capture_output=True, text=True)
    assert compiled.returncode == 0, compiled.stderr


def extracted(source=None, paths=(), **options):
    """The rows by loop id, and the warnings."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        frame = loopfeat.extract(paths, source=source, extended=True, **options)
    messages = [str(w.message) for w in caught if w.category is loopfeat.LoopfeatWarning]
    return {row["loop_id"]: row for row in frame.to_dict("records")}, messages


def clean_rows(source=None, paths=(), **options):
    rows, messages = extracted(source, paths, **options)
    assert not messages, messages
    return rows


def run_extract(*arguments, stdin=b"", **how):
    """The exit status, the rows and the messages of `loopfeat extract`."""
    command = [sys.executable, "-m", "loopfeat", "extract", "-j1", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, **how)
    rows = list(csv.DictReader(io.StringIO(done.stdout.decode())))
    return done.returncode, rows, done.stderr.decode()
