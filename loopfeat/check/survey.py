"""Surveying the loops of many files, for `check`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from loopfeat.check.surveyed import Surveyed, look_at
from loopfeat.corpus.extraction import Extraction
from loopfeat.corpus.inputs import Input
from loopfeat.errors import SourceError
from loopfeat.settings import Settings


def survey(
    inputs: Sequence[Input],
    settings: Settings,
    root: Path,
    jobs: int = 1,
    warn: Callable[[str], None] = lambda _: None,
    fail: Callable[[str], None] | None = None,
) -> list[Surveyed]:
    """Unless `fail` is given, a file that cannot be read in full is an error, and never a pass."""
    failures: list[str] = []
    settings = replace(settings, refuse_syntax_errors=fail is None, params={})
    extraction = Extraction(
        inputs, settings, partial(look_at, root), warn, fail or failures.append, jobs
    )
    surveyed = [loop for _, loop in extraction]
    if failures:
        raise SourceError("\n".join(failures))
    return surveyed
