"""What the caller of a run chooses: where the work is done, and who is told how it goes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from loopfeat.declaring import frozen_value

if TYPE_CHECKING:
    from loopfeat.driver.cache import Cache
    from loopfeat.driver.outcomes import Failure


@frozen_value
class RunOptions:
    """For a run in worker processes. The limits are for each file, and 0 is no limit."""

    seconds: float = 0
    megabytes: int = 0
    jobs: int = 1
    cache: "Cache | None" = None
    # The address of a Dask cluster, whose workers then stand in for `jobs`.
    scheduler: str | None = None


def ignore(*_: object) -> None:
    pass


@frozen_value
class Listener:
    warn: Callable[[str], None] = ignore
    fail: Callable[["Failure"], None] = ignore
    # The tasks done, and their total. However a run ends, its last call has the two equal.
    progress: Callable[[int, int], None] = ignore
    before_loops: Callable[[], None] = ignore


SILENT = Listener()
