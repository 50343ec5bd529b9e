"""The progress bar. It is drawn only between writes, so it never lands inside other text."""

import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.live import Live

# A run that is over by then is spared the bar, and the import.
_FIRST_SHOWN = 0.5
_REDRAWN_AFTER = 0.1


class ProgressBar:
    """It serves one run after another, and is wiped at the end of each."""

    def __init__(self, things: str = "files") -> None:
        self._things = things
        self._started: float | None = None
        self._due = 0.0
        self._live: Live | None = None

    def show(self, done: int, total: int) -> None:
        now = time.monotonic()
        if done == total:
            self._started = None
            self.hide()
        elif self._started is None:
            self._started, self._due = now, now + _FIRST_SHOWN
        elif total > 1 and now >= self._due and sys.stderr.isatty():
            self._due = now + _REDRAWN_AFTER
            self._draw(done, total, now - self._started)

    def _draw(self, done: int, total: int, seconds: float) -> None:
        from rich import progress_bar
        from rich.console import Console
        from rich.live import Live
        from rich.table import Column, Table

        if self._live is None:
            # Rows that wait in the buffer would otherwise come out in mid-line.
            sys.stdout.flush()
            # No thread redraws it, as workers are forked meanwhile.
            self._live = Live(
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        line = Table.grid(Column(max_width=30), Column(no_wrap=True), padding=(0, 1))
        bar = progress_bar.ProgressBar(total, done, width=30)
        line.add_row(bar, status(done, total, seconds, self._things))
        self._live.update(line, refresh=True)

    def hide(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None


def status(done: int, total: int, seconds: float, things: str = "files") -> str:
    rate = done / seconds
    left = (
        f", {rate:,.1f}/s, {timedelta(seconds=round((total - done) / rate))} left" if done else ""
    )
    return f"{done:,}/{total:,} {things}{left}"
