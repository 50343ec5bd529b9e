"""The work on one file, or on the files of one program. The analysis is imported for a miss."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Generic, TypeVar

from loopfeat.declaring import frozen_value
from loopfeat.driver.outcomes import Failure, Found, Outcome
from loopfeat.errors import SourceError
from loopfeat.frontend.preprocessing.opening import Opened
from loopfeat.inputs.discovery import Input
from loopfeat.inputs.sources import contained, open_input
from loopfeat.limits import with_room
from loopfeat.settings import Settings

if TYPE_CHECKING:
    from loopfeat.driver.cache import Cache
    from loopfeat.driver.crew import Crew
    from loopfeat.driver.programs import Loaded
    from loopfeat.features.loop import LoopFeatures

T = TypeVar("T")
# What is asked of each loop. For a cache, its repr must identify it.
Query = Callable[["LoopFeatures"], T]
# Picks among a task's loops, before any of them is analysed further.
Selection = Callable[[list["LoopFeatures"]], list["LoopFeatures"]]
# Each costs a new reading of the file.
_MOST_FAILED_LOOPS = 10
_WARM_UP = Input(
    "warm-up.i", data=b"void f(int n, int *a) { for (int i = 1; i < n; i++) a[i] += a[i - 1]; }"
)


@frozen_value
class Task:
    """Inputs that are analysed together. A look in the cache leaves `sources` and `key` set."""

    inputs: Sequence[Input]
    sources: Sequence[Opened | SourceError] = ()
    key: str | None = None

    def lost(self, cause: str) -> Outcome[T]:
        return Outcome(failures=[Failure(e.label, f"{e.label}: {cause}") for e in self.inputs])


@frozen_value
class Job(Generic[T]):
    settings: Settings
    query: Query[T]
    cache: Cache | None = None
    # No cache's key covers these two.
    selects: Selection = list
    # The real paths of the sources whose loops no includer need give.
    read_elsewhere: frozenset[str] = frozenset()

    def __call__(self, task: Task, crew: Crew | None = None) -> Outcome[T]:
        missed = task if task.sources else self.look_up(task)
        if isinstance(missed, Outcome):
            return missed
        outcome = with_room(lambda: self._analyse(missed, crew))
        # A failure may be the machine's, so it is tried again.
        if self.cache and missed.key and not outcome.failures:
            sources = _opened(missed.sources)
            # A header's comments are read late, so it must not have been edited meanwhile.
            if self.cache.key(task.inputs, sources, self.settings, self.query) == missed.key:
                self.cache.store(missed.key, sources, outcome)
        return outcome

    def look_up(self, task: Task) -> Outcome[T] | Task:
        """The outcome if it takes no analysis, or else the task with its files preprocessed."""
        sources = [open_input(entry, self.settings) for entry in task.inputs]
        opened = _opened(sources)
        if not opened:
            pairs = zip(task.inputs, sources, strict=True)
            return Outcome(failures=[Failure(entry.label, str(error)) for entry, error in pairs])
        # Remarks rest on the compiler and the real headers, which no key covers.
        if self.cache is None or len(opened) < len(sources) or self.settings.remarks:
            return Task(task.inputs, sources)
        key = self.cache.key(task.inputs, opened, self.settings, self.query)
        return self.cache.fetch(key, opened) or Task(task.inputs, sources, key)

    def warm_up(self) -> None:
        """Import whatever the work needs, so that forked workers need not each do it."""
        settings = replace(self.settings, functions=(), whole_program=False, remarks=None)
        Job(settings, self.query)(Task([_WARM_UP]))

    def _analyse(self, task: Task, crew: Crew | None) -> Outcome[T]:
        from loopfeat.driver.programs import NothingRead

        try:
            with contained(task.inputs[0].label):
                return self._describe_all(task, crew)
        except NothingRead as error:
            return Outcome(failures=error.failures)
        except SourceError as error:
            return Outcome(failures=[Failure(task.inputs[0].label, str(error))])

    def _describe_all(self, task: Task, crew: Crew | None) -> Outcome[T]:
        loaded = self._link(task)
        files = len(task.inputs) - len(loaded.failures)
        outcome: Outcome[T] = Outcome(files, [], loaded.warnings, [*loaded.failures])
        outcome.left_out = loaded.left_out
        shared = self._shared(loaded, crew, outcome) if crew else None
        if shared is None:
            self._one_by_one(task, loaded, {}, outcome)
        elif len(shared) == len(loaded.functions):
            outcome.found = [found for at in sorted(shared) for found in shared[at]]
        else:
            loaded = self._link(task)
            pairs = [zip(loaded.by_function[at], shared[at], strict=True) for at in shared]
            ready = {loop: found for own in pairs for loop, found in own}
            positions = {at: ready[loop] for at, loop in enumerate(loaded.loops) if loop in ready}
            self._one_by_one(task, loaded, positions, outcome)
        if self.settings.params:
            outcome.named_params = self.settings.params.keys() & loaded.variable_names()
        return outcome

    def _link(self, task: Task) -> Loaded:
        from loopfeat.driver.programs import link

        return link(task.inputs, task.sources, self.settings, self.read_elsewhere)

    def _shared(
        self, loaded: Loaded, crew: Crew, outcome: Outcome[T]
    ) -> dict[int, list[Found[T]]] | None:
        """By function, for those in which nothing failed. None if they do not stand alone."""
        if self.selects is not list or self.settings.whole_program:
            return None

        def describe(position: int) -> tuple[list[Found[T]], set[str]]:
            found = [self._found(loop) for loop in loaded.functions[position]()]
            return found, {*loaded.program.names.bound}

        done = crew.share(len(loaded.functions), describe)
        outcome.bound_params.update(*[bound for _, bound in done.values()])
        return {position: found for position, (found, _) in done.items()}

    def _one_by_one(
        self, task: Task, loaded: Loaded, ready: dict[int, Found[T]], outcome: Outcome[T]
    ) -> None:
        """Each loop that is not `ready`, at its own risk."""
        loops = self.selects(loaded.loops)
        for position in range(len(loops)):
            node = loops[position].node
            try:
                with contained(f"{node.span.file.name}:{node.span.line}:1", f"loop {node.id}"):
                    outcome.found.append(ready.get(position) or self._found(loops[position]))
            except SourceError as error:
                if len(outcome.failures) - len(loaded.failures) == _MOST_FAILED_LOOPS:
                    raise
                outcome.failures.append(Failure(node.span.file.name, str(error), is_of_loop=True))
                # What was worked out for the loop may be half done, and other loops share it.
                outcome.bound_params |= loaded.program.names.bound
                loaded = self._link(task)
                loops = self.selects(loaded.loops)
        outcome.bound_params |= loaded.program.names.bound

    def _found(self, loop: LoopFeatures) -> Found[T]:
        verdict, file = loop.verdict, loop.function.span.file
        return Found(
            self.query(loop),
            loop.application,
            loop.node.id,
            None if file.is_main else str(file.path),
            verdict.is_free and bool(verdict.assumed_apart),
            verdict.is_free and bool(verdict.reordered),
        )


def _opened(sources: Sequence[Opened | SourceError]) -> list[Opened]:
    return [source for source in sources if isinstance(source, Opened)]
