"""A runnable C program, in parts that can be judged together or each by itself."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate


@dataclass(frozen=True)
class Part:
    """`entry` names a `void (void)` function. A part without one has the program's `main`."""

    text: str
    entry: str = ""


@dataclass(frozen=True)
class Program:
    """Parts share nothing but the prelude, whose loops are not judged."""

    name: str
    parts: tuple[Part, ...]
    prelude: str = ""
    cflags: tuple[str, ...] = ()
    # Other C files, objects and libraries. The analysis does not see them.
    linked: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    # How many basic blocks a part may run.
    fuel: int = 300_000

    @property
    def has_own_main(self):
        return not any(part.entry for part in self.parts)

    @cached_property
    def text(self):
        text = self.prelude + "".join(part.text for part in self.parts)
        if self.has_own_main:
            return text
        calls = "".join(f"  {part.entry}();\n" for part in self.parts)
        return f"{text}int main(int argc, char **argv) {{\n  is_quiet = argc > 1;\n{calls}}}\n"

    @property
    def quiet_arguments(self):
        """These skip the checksums, whose loops would make most of a run's events."""
        return self.arguments if self.has_own_main else ("quiet",)

    @cached_property
    def _first_lines(self):
        lengths = [part.text.count("\n") for part in self.parts]
        return list(accumulate(lengths, initial=self.prelude.count("\n") + 1))

    def locate(self, line):
        """The part that holds a line of the text, and the line's offset in it."""
        at = bisect_right(self._first_lines, line) - 1
        if not 0 <= at < len(self.parts):
            return None, 0
        return self.parts[at], line - self._first_lines[at]

    def line_of(self, part, offset):
        return self._first_lines[self.parts.index(part)] + offset

    def of(self, *parts):
        return replace(self, parts=parts)
