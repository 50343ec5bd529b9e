"""How `extract` runs its work: here or on a cluster, through the cache, with progress shown."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from loopfeat.cli import shared
from loopfeat.cli.options import with_options
from loopfeat.corpus.inputs import Input
from loopfeat.features.columns import Row
from loopfeat.features.rows import RowSpec
from loopfeat.settings import Settings

if TYPE_CHECKING:
    from loopfeat.corpus.extraction import Extraction


@dataclass(frozen=True, slots=True)
class Running:
    @contextmanager
    def extraction(
        self, inputs: Sequence[Input], settings: Settings, spec: RowSpec, jobs: int
    ) -> Iterator["Extraction[list[Row]]"]:
        from loopfeat.corpus.extraction import Extraction

        yield Extraction(inputs, settings, spec, shared.warn, shared.report, jobs)


def _running() -> Running:
    return Running()


with_running_options = with_options(_running)
