"""What a run did, as records of one size. probes/events.c writes them."""

import enum
import struct
from collections.abc import Iterator
from pathlib import Path

PROBE = "events.c"
# The library functions that the probe stands in for, so as to record what they touch.
STAND_INS = {
    "memcpy": "void *{}(int, void *, const void *, unsigned long);",
    "memmove": "void *{}(int, void *, const void *, unsigned long);",
    "memset": "void *{}(int, void *, int, unsigned long);",
    "memcmp": "int {}(int, const void *, const void *, unsigned long);",
    "strlen": "unsigned long {}(int, const char *);",
    "strcpy": "char *{}(int, char *, const char *);",
    "strcmp": "int {}(int, const char *, const char *);",
    "mempcpy": "void *{}(int, void *, const void *, unsigned long);",
    "bzero": "void {}(int, void *, unsigned long);",
    "memchr": "void *{}(int, const void *, int, unsigned long);",
    "strnlen": "unsigned long {}(int, const char *, unsigned long);",
    "strchr": "char *{}(int, const char *, int);",
    "stpcpy": "char *{}(int, char *, const char *);",
    "strncpy": "char *{}(int, char *, const char *, unsigned long);",
    "strcat": "char *{}(int, char *, const char *);",
    "strncmp": "int {}(int, const char *, const char *, unsigned long);",
    "malloc": "void *{}(int, unsigned long);",
    "calloc": "void *{}(int, unsigned long, unsigned long);",
}
# The site of the write that a library function makes when it changes `errno`.
ERRNO_SITE = 0
PRELUDE = " ".join(
    [
        "struct __loopfeat_scope { int site, is_open, has_failed; };",
        *[
            f"void __loopfeat_{kind}(int, const volatile void *, unsigned long);"
            for kind in ("read", "write", "lifetime_start")
        ],
        "void *__loopfeat_unnamed(int, void *, const volatile void *, unsigned long);",
        "void __loopfeat_region(int), __loopfeat_iteration(int), __loopfeat_effect(int);",
        "void __loopfeat_value(int, long), __loopfeat_top(int, long);",
        "void __loopfeat_origin(int, const volatile void *);",
        "void __loopfeat_pass(struct __loopfeat_scope *, long);",
        "int __loopfeat_test(struct __loopfeat_scope *, int);",
        "void __loopfeat_exit(struct __loopfeat_scope *);",
        "int __loopfeat_call(int, int *);",
        "void __loopfeat_return(int *), __loopfeat_resume(int, int *);",
        *[prototype.format(f"__loopfeat_{name}") for name, prototype in STAND_INS.items()],
    ]
)
_HEADER, _RECORD = struct.Struct("=Q16x"), struct.Struct("=IHHqQ")
_RECORDS_PER_READ = 1 << 14

# Its site, its kind, its thread, an address or a value, and a width in bytes.
Event = tuple[int, int, int, int, int]


class Kind(enum.IntEnum):
    """References wait for their thread's first loop. Pieces are recorded only within loops."""

    NOTHING = 0
    READ = enum.auto()
    WRITE = enum.auto()
    LIFETIME_START = enum.auto()  # an object begins its life
    REGION = enum.auto()  # a region of straight-line code is reached
    VALUE = enum.auto()
    ENTRY = enum.auto()  # the top of a loop's first pass, before its test, with its index
    PASS = enum.auto()  # the top of each later one
    ITERATION = enum.auto()  # its body is reached
    EXIT = enum.auto()  # with whether its test failed
    CALL = enum.auto()  # with an address in its frame
    RETURN = enum.auto()
    TOP = enum.auto()  # a variable's value at the top of a pass
    EFFECT = enum.auto()  # a library function is about to do what no probe sees
    RESUME = enum.auto()  # `setjmp` returns, with the address that its CALL had
    ORIGIN = enum.auto()  # where an array starts


class EventLog:
    """A sparse file with room for `capacity` events. A run goes on, unrecorded, once it is full."""

    def __init__(self, path: Path, capacity: int) -> None:
        self.path, self.capacity = path, capacity
        self.environment = {"LOOPFEAT_EVENTS": str(path)}
        with path.open("wb") as file:
            file.truncate(_HEADER.size + capacity * _RECORD.size)

    @property
    def count(self) -> int:
        return min(self._wanted, self.capacity)

    @property
    def is_cut(self) -> bool:
        return self._wanted > self.capacity

    @property
    def _wanted(self) -> int:
        with self.path.open("rb") as file:
            return int(_HEADER.unpack(file.read(_HEADER.size))[0])

    def __iter__(self) -> Iterator[Event]:
        count = self.count
        with self.path.open("rb") as file:
            file.seek(_HEADER.size)
            for done in range(0, count, _RECORDS_PER_READ):
                size = min(_RECORDS_PER_READ, count - done) * _RECORD.size
                yield from _RECORD.iter_unpack(file.read(size))
