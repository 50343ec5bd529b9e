import csv
import json

from typer.testing import CliRunner

from loopfeat.cli import app
from loopfeat.inputs.discovery import find_inputs
from loopfeat.runtime.build import Builder, Recipe
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.process import Runner
from loopfeat.settings import CompileFlags, Settings


def harness_on(scratch, source, cflags=(), arguments=(), **settings):
    """`source` is a file, or the text of one. What is built stays in `scratch`."""
    if isinstance(source, str):
        (scratch / "main.c").write_text(source)
        source = scratch / "main.c"
    recipe = Recipe(find_inputs([source], (), None), CompileFlags(), tuple(cflags))
    return Harness(Builder(recipe, scratch), Settings(**settings), Runner(arguments, 60, scratch))


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def verified(*arguments):
    result = invoke("verify", "--format", "json", *arguments)
    data = json.loads(result.stdout)
    return result.exit_code, {loop["loop_id"]: loop for loop in data["loops"]}


def falsified(program, changes):
    table = program.with_suffix(".csv")
    invoke("extract", program, "--extended", "--counts", "executed", "-j1", "-o", table)
    with table.open(newline="") as file:
        rows = [row | changes.get(row["loop_id"], {}) for row in csv.DictReader(file)]
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return table
