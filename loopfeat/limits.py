"""Every limit on input and on work. docs/c-support.md lists them for users."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

MEGABYTE = 1024 * 1024

# An input past one of these is refused.
SOURCE_BYTES = 32 * MEGABYTE
PREPROCESSED_BYTES = 32 * MEGABYTE
PREPROCESSOR_SECONDS = 10
PREPROCESSOR_MEMORY = 1024 * MEGABYTE
TOKENS = 2_500_000
BRACKET_DEPTH = 1_000
STACK_FRAMES = 100_000

# The defaults of --timeout, --max-memory and --cache-size.
FILE_SECONDS = 300
WORKER_MEGABYTES = 4096
CACHE_MEGABYTES = 1024

# Imports and the analysis make many objects and little garbage.
OBJECTS_PER_COLLECTION = 100_000

# Work past one of these gives conservative values. None is a time, so all machines agree.
OPERATIONS_PER_QUERY = 100_000
PERIODS_PER_UNION = 128
# The longest stride, or product of strides, in one set that barvinok would have to split.
PERIOD_OF_SPLIT_SET = 4_096
QUERIES_PER_LOOP = 4_000
ACCESSES_FOR_CONDITION = 2_000
CALLEE_NODES = 20_000
OPEN_CALLEE_NODES = 500
FOLLOWED_NODES_PER_FUNCTION = 200_000
NEST_DEPTH = 32
BOUND_CHOICES_PER_FUNCTION = 64


@contextmanager
def deep_stack() -> Iterator[None]:
    """Allow the recursion that a long sum or a long `else if` chain needs."""
    previous = sys.getrecursionlimit()
    sys.setrecursionlimit(max(previous, STACK_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(previous)


def with_room(work: Callable[[], T]) -> T:
    """Call from a huge frame, which makes CPython set half a megabyte aside for the next ones.

    It otherwise maps and unmaps 16 KB each time that a recursion crosses the end of a block, which
    takes a sixth of the parser's time.
    """
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=1 << 16)
