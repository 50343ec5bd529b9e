"""Feeding programs to the workers until enough loops are judged, and keeping what fails."""

import re
import shlex
import textwrap
import time
from collections import Counter
from dataclasses import replace

from .jobs import Judging, Reducing
from .judging.tally import Failure, Tally
from .reduction import standalone
from .stalls import Stall
from .workers import outcomes

_PROGRESS_SECONDS = 20
# A feed whose programs are all discarded would otherwise run for ever.
_MOST_BARREN_PROGRAMS = 200


class Campaign:
    def __init__(self, jobs, loops, folder=None, reductions=0, counts_conditions=False):
        """`reductions` is how many failures of each kind are cut down.

        With `counts_conditions`, `loops` is of those whose condition held over two iterations.
        """
        self.counts_conditions = counts_conditions
        self.jobs, self.loops, self.folder, self.reductions = iter(jobs), loops, folder, reductions
        self.tally, self.kinds = Tally(), Counter()
        self.waiting, self.barren = [], 0

    def run(self, workers, stall_seconds):
        started = shown = time.monotonic()
        for job, outcome in outcomes(self._next_job, workers, stall_seconds):
            if isinstance(job, Reducing):
                if isinstance(outcome, Failure):
                    print(f"reduced: {self._keep(outcome, job.file_name)}", flush=True)
            elif isinstance(outcome, Tally):
                self._add(outcome, is_reducible=isinstance(job, Judging))
            else:
                self._lose(job, outcome)
            if time.monotonic() > shown + _PROGRESS_SECONDS:
                shown = time.monotonic()
                counts = f"{self._done:,} loops, {self.kinds.total()} failures"
                print(f"{shown - started:.0f} s: {counts}", flush=True)
        return self.tally

    @property
    def _done(self):
        return self.tally.conditions["held"] if self.counts_conditions else self.tally.judged

    def _next_job(self):
        if self.waiting:
            return self.waiting.pop(0)
        is_over = self._done >= self.loops or self.barren >= _MOST_BARREN_PROGRAMS
        return None if is_over else next(self.jobs, None)

    def _add(self, tally, is_reducible):
        self.tally.add(tally)
        self.barren = 0 if tally.judged else self.barren + 1
        for failure in tally.failures:
            self.kinds[failure.kind] += 1
            words = re.sub(r"\W+", "-", failure.kind)
            name = f"{words}-{self.kinds[failure.kind]}-{failure.program.name}.c"
            print(f"{self._keep(failure, name)}: {failure.message}", flush=True)
            if self.folder and is_reducible and self.kinds[failure.kind] <= self.reductions:
                self.waiting.append(Reducing(failure, name))

    def _lose(self, job, outcome):
        """A hang is counted and kept. A worker's death is a crash, and so a failure."""
        how = "death" if outcome == "death" else "hang"
        self.barren += 1
        self.tally.counts[f"{how}s"] += 1
        message = f"a worker's {how} on program {job.number}"
        program = job.program() if isinstance(job, Judging) else None
        if program and isinstance(outcome, Stall):
            message += f", in one call of a library for {outcome.function}"
            program = self._retry_without(job, program, outcome.function)
        failure = Failure(how, message, program)
        name = f"{how}-{self.tally.counts[f'{how}s']}"
        print(f"{self._keep(failure, f'{name}-{program.name}.c') if program else name}: {message}")
        if how == "death":
            self.tally.failures.append(failure)

    def _retry_without(self, job, program, function):
        """The other parts still get their trial. What is returned is the one to blame."""
        blamed = next((part for part in program.parts if f"{function}(" in part.text), None)
        if blamed is None or len(program.parts) == 1:
            return program
        self.waiting.append(replace(job, left_out=(*job.left_out, blamed)))
        return program.of(blamed)

    def _keep(self, failure, name):
        if not self.folder:
            return name.removesuffix(".c")
        program = failure.program
        notes = textwrap.wrap(f"{failure.kind}: {failure.message}".replace("*/", "* /"), 96)
        if flags := [*program.cflags, *program.linked]:
            notes.append(f"Build with: {shlex.join(flags)}")
        if program.arguments:
            notes.append(f"Run with: {shlex.join(program.arguments)}")
        self.folder.mkdir(parents=True, exist_ok=True)
        comment = "/* " + "\n   ".join(notes) + " */"
        (self.folder / name).write_text("\n".join([comment, *standalone(failure), ""]))
        return self.folder / name
