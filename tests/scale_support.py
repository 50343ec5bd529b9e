"""Running `extract` in this process, and a preprocessor that misbehaves when a file asks it to."""

import csv
import io
import os
import select
import shutil
from pathlib import Path

import psutil
from typer.testing import CliRunner

from loopfeat.cli import app

PATIENCE = 60
# The bounds are numbers, so that no process has to import sympy.
KERNEL = "void f(int *a) { for (int i = 0; i < 10; i++) a[i] = 0; }\n"
_PREPROCESSOR = """#!/bin/sh
text=$(cat)
echo run >> {folder}/runs
case $text in
  *HANG*) exec sleep 100;;
  *CRASH*) kill -KILL $PPID;;
  *PAUSE*) if mkdir {folder}/paused; then echo $$ > {folder}/pipe; exec sleep 100; fi;;
esac
printf '%s\\n' "$text" | {compiler} "$@"
"""


def extract(*arguments):
    return CliRunner().invoke(app, ["extract", *map(str, arguments)], catch_exceptions=False)


def cells(text, column):
    return [row[column] for row in csv.DictReader(io.StringIO(text))]


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True, parents=True)
        Path(name).write_text(text)


class Preprocessor:
    """It hangs on HANG, kills its worker on CRASH, and waits the first time that it meets PAUSE."""

    def __init__(self, folder):
        self.folder, self.path = folder, folder / "cc"
        self.path.write_text(_PREPROCESSOR.format(folder=folder, compiler=shutil.which("cc")))
        self.path.chmod(0o755)
        os.mkfifo(folder / "pipe")

    @property
    def runs(self):
        return len((self.folder / "runs").read_text().split())

    def paused(self):
        """Waits until it pauses, and gives its process."""
        with open(self.folder / "pipe", "r+b", buffering=0) as pipe:
            assert select.select([pipe], [], [], PATIENCE)[0]
            return psutil.Process(int(pipe.readline()))


def survivors(processes):
    """Those that do not end. An orphan that nobody has reaped yet has ended."""
    for _ in range(PATIENCE * 10):
        processes = [process for process in processes if _is_alive(process)]
        if not processes:
            break
        psutil.wait_procs(processes, timeout=0.05)
    return processes


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
