"""Which branches of the analysis a run reaches."""

import json
from contextlib import contextmanager
from pathlib import Path

import loopfeat.analysis

_ANALYSIS = str(Path(loopfeat.analysis.__file__).parent)


def _coverage(folder, **options):
    from coverage import Coverage

    data_file = str(Path(folder, "branches"))
    return Coverage(data_file, branch=True, source=[_ANALYSIS], config_file=False, **options)


@contextmanager
def tracing(folder):
    coverage = _coverage(folder, data_suffix=True)
    coverage.set_option("run:disable_warnings", ["already-imported", "no-data-collected"])
    with coverage.collect():
        yield
    coverage.save()


def reached(folder):
    """The branches that were taken, all the branches, and by file those that were not."""
    coverage, report = _coverage(folder), Path(folder, "report.json")
    coverage.combine()
    coverage.json_report(outfile=str(report))
    found = json.loads(report.read_text())
    missed = {name: file["missing_branches"] for name, file in found["files"].items()}
    return found["totals"]["covered_branches"], found["totals"]["num_branches"], missed
