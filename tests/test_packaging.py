"""The wheel holds all that the main job needs."""

import os
import subprocess
import sys
import zipfile

from support import CASES, ROOT, run_loopfeat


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
