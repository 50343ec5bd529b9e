"""The wheel holds all that the main job needs, and its dependencies work together."""

import os
import subprocess
import sys
import zipfile

from support import CASES, ROOT, run_loopfeat
from typer.main import get_command
from typer.testing import CliRunner

from loopfeat.cli import app


def test_the_wheel_runs_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    where = "from loopfeat.frontend.headers import HEADER_FOLDER; print(HEADER_FOLDER)"
    folder = subprocess.check_output(
        [sys.executable, "-c", where], cwd=tmp_path, env=environment, text=True
    )
    assert folder.startswith(str(tmp_path.resolve()))
    result = run_loopfeat("extract", CASES / "columns.c", cwd=tmp_path, env=environment)
    assert result.stdout == (CASES / "columns.csv").read_text()


def test_help_and_usage_errors_work_with_the_installed_typer():
    """These are what break when typer is older than the click or the rich beside it."""

    def invoke(*arguments):
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    for command in get_command(app).commands:
        helped = invoke(command, "--help")
        assert (helped.exit_code, "Usage:" in helped.output) == (0, True)
    missing = invoke("explain")
    assert (missing.exit_code, "Missing argument" in missing.output) == (2, True)
