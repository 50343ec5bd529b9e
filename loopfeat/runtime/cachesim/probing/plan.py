"""All the probes of the simulated copy, and what their numbers stand for."""

from collections.abc import Iterator

from loopfeat.frontend.preprocessing.compiler import compiler_version
from loopfeat.ir import nodes as ir
from loopfeat.runtime.cachesim.probing.arrays import ArrayProbes, Arrays
from loopfeat.runtime.cachesim.probing.library import LibraryProbes
from loopfeat.runtime.cachesim.probing.marks import Site, mark_sites
from loopfeat.runtime.cachesim.probing.waits import WaitProbes
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.loops import CLEANUP, LoopProbes
from loopfeat.runtime.instrument.placement import Placement, placements_of
from loopfeat.runtime.instrument.probes import Probed, instrument
from loopfeat.runtime.program import Translation

_FLAGS = (
    *("-fno-sanitize=all", "-fsanitize=thread", "-fno-lto"),
    # In DWARF 5, addr2line 2.40 takes the first file of a line table for the main one.
    *("-gdwarf-4", "-g1"),
    # A tail call would hide which instruction called a stand-in.
    "-fno-optimize-sibling-calls",
)
_GCC_FLAGS = ("--param=tsan-instrument-func-entry-exit=0",)
# By itself clang reports no wide vector, and no read of what is written next.
_CLANG_FLAGS = (
    *("-fno-vectorize", "-fno-slp-vectorize", "-fno-sanitize-thread-func-entry-exit"),
    *("-mllvm", "-tsan-instrument-read-before-write"),
)


class _UncountedLoopProbes(LoopProbes):
    """Only the sink touches a guard, or its loads and stores would count as the program's."""

    def declared(self, guard: str, value: str) -> str:
        return f"int {guard} {CLEANUP}; {self.assigned(guard, value)}"

    def assigned(self, guard: str, value: str) -> str:
        return f"__loopfeat_set_guard(&{guard}, {value});"

    def value_of(self, guard: str) -> str:
        return f"__loopfeat_get_guard(&{guard})"


class Probing:
    """A plan for `Harness.build`."""

    def __init__(self, harness: Harness) -> None:
        self.program = program = harness.program
        self.is_clang = "clang" in compiler_version().lower()
        self.flags = (*_FLAGS, *(_CLANG_FLAGS if self.is_clang else _GCC_FLAGS))
        self.arrays = Arrays()
        self.sites: list[Site] = []
        self.placements: dict[ir.Loop, Placement] = {}
        self.defined: set[str] = set()
        for translation in program.translations:
            cflags = harness.builder.cflags_of(translation.entry)
            for function in _own_functions(translation):
                self.placements |= placements_of(function, cflags)
                self.defined.add(function.name)

    def rehearse(self) -> None:
        """Fills `arrays` without building anything."""
        for translation in self.program.translations:
            instrument(translation, self)
        self.sites.clear()

    def __call__(self, translation: Translation, edits: Edits) -> Iterator[Probed]:
        positions = self.program.positions
        for function in _own_functions(translation):
            loops = {
                loop: (positions[loop], self.placements[loop])
                for loop in function.loops
                if loop in positions
            }
            mark_sites(function, edits, self.sites, self.is_clang)
            yield (
                function,
                [
                    _UncountedLoopProbes(function, edits, loops, counts=False),
                    WaitProbes(function, edits, self.defined),
                    ArrayProbes(function, edits, self.arrays, self.defined),
                    LibraryProbes(edits, self.defined),
                ],
            )


def _own_functions(translation: Translation) -> list[ir.Function]:
    return [f for f in translation.unit.functions if not f.body.span.file.is_system]
