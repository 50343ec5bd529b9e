"""Ways to reach memory. `#` stands for a subscript, which lies in [0, 400)."""

from dataclasses import dataclass

from .case import Context


@dataclass(frozen=True)
class Storage:
    places: tuple[str, ...]
    context: Context
    # Runs once in each iteration, before anything can skip it.
    advance: str


def _storage(*places, advance="", **context):
    return Storage(places, Context(**context), advance)


def _pointers(before, **rest):
    return _storage("p[#]", "q[#]", "*(p + (#))", before=before, **rest)


def _passed(arguments, **rest):
    return _pointers("", parameters=", unsigned *p, unsigned *q", arguments=arguments, **rest)


def _bumped(advance, before="unsigned *p = $pointer;"):
    return _storage("*p", "p[$small]", "a@[#]", before=before, advance=advance, inductions=("p",))


def _rows(in_caller):
    return _storage(
        *("rows@[i][$small]", "rows@[i][#]", "rows@[$small][#]", "rows@[i + $small][0]"),
        definitions="unsigned *rows@[32]; unsigned digest@(unsigned sum) {"
        " for (int r = 0; r < 32 * 400; r++) sum = sum * 3 + rows@[r % 32][r / 32]; return sum; }",
        # Rows on the heap are in no global, so the oracle sees them only through this.
        after="live = digest@(live);",
        in_caller=f"for (int r = 0; r < 32; r++) {in_caller}",
    )


def _held(**context):
    return _storage(
        *("view@.first@[#]", "view@.second@[#]"),
        definitions="struct view@ { unsigned *first@, *second@; } view@;",
        **context,
    )


_PAIR = "unsigned *p = $pointer, *q = $pointer;"
_SWAP = "{ unsigned *kept = p; p = q; q = kept; }"

STORAGES = [
    *[_storage("a@[#]", "b@[#]")] * 5,
    _storage("a@[#]"),
    _storage("(a@ + $small)[#]", "(#)[a@]", "(&a@[$small])[#]"),
    _pointers(_PAIR),
    _pointers("unsigned *p = $pointer, *q = p + $small;"),
    _pointers("unsigned *p = $pointer, *q = p + m;"),
    _pointers("unsigned *p = $pointer, *q = m ? $pointer : $pointer;"),
    _pointers(_PAIR + " if (m > 2) q = $pointer;"),
    _pointers(_PAIR + " unsigned **handle = &q; *handle = $pointer;"),
    _pointers(_PAIR + " memcpy(&q, &p, sizeof q); q += $small;"),
    _pointers(_PAIR + " q = (unsigned *)((unsigned long)p + 4 * $small);"),
    _pointers(_PAIR + f" for (int r = 0; r < m; r++) {_SWAP}"),
    _pointers(_PAIR, advance=_SWAP, inductions=("p", "q")),
    _pointers(_PAIR, advance="p++; q += $small;", inductions=("p", "q")),
    _pointers("unsigned *p, *q;", advance="p = $pointer + i; q = $pointer;"),
    _pointers("unsigned *p, *q = $pointer;", advance="p = $input & 1 ? $pointer : $pointer;"),
    _pointers(
        "unsigned *p = $pointer, *q = shifted@($pointer, $small);",
        definitions="unsigned *shifted@(unsigned *from, int by) { return from + by; }",
    ),
    _passed(", $pointer, $pointer"),
    _passed(", $pointer, $pointer + m"),
    _passed(", $pointer, saved@", definitions="unsigned *saved@;", in_caller="saved@ = $pointer;"),
    _storage("p[#]", "a@[#]", parameters=", unsigned *p", arguments=", $pointer"),
    _storage("g@[#]", "a@[#]", definitions="unsigned *g@;", in_caller="g@ = $pointer;"),
    _storage("g@[#]", "a@[#]", definitions="unsigned *g@ = $pointer;"),
    _bumped("p += $small;"),
    _bumped("p += m;"),
    _bumped("if (i & 1) p++;"),
    _bumped("p--;", before="unsigned *p = a@ + 30;"),
    _rows("rows@[r] = a@ + r * $small;"),
    _rows("rows@[r] = r & 1 ? a@ : b@;"),
    _rows("rows@[r] = malloc(2048), memcpy(rows@[r], input@ + r, 2048);"),
    _held(in_caller="view@.first@ = $pointer; view@.second@ = $pointer;"),
    _held(before="view@.first@ = $pointer; view@.second@ = view@.first@ + $small;"),
    _held(in_caller="struct view@ made = {$pointer, $pointer}; view@ = made;"),
    _storage("((unsigned char *)a@)[#]", "a@[#]", "((unsigned char *)a@)[4 * (#) + $small]"),
    _storage("((half *)a@)[#]", "a@[#]", "((half *)a@)[2 * (#) + $small]"),
    _storage("((wide *)a@)[#]", "a@[2 * (#) + $small]", "*(wide *)(a@ + (#))"),
    _storage(
        *("grid@[#][$small]", "grid@[#][i % 4]", "(*(grid@ + (#)))[$small]"),
        definitions="unsigned grid@[400][4];",
        memory=("grid@",),
    ),
    _storage(
        *("grid@[$small][#]", "grid@[i & 1][#]"),
        definitions="unsigned grid@[4][400];",
        memory=("grid@",),
    ),
    _storage(
        *("items@[#].x@", "items@[#].y@", "(items@ + (#))->v@[$small]", "items@[#].low@"),
        definitions="struct { unsigned x@, y@, v@[4], low@ : 5, high@ : 9; } items@[400];",
        memory=("items@",),
    ),
    _storage(
        *("both@.x@[#]", "both@.y@[#]", "p[#]"),
        definitions="struct { unsigned x@[404], y@[404]; } both@;",
        memory=("both@",),
        before="unsigned *p = both@.y@ + $small;",
    ),
    _storage(
        *("mixed@.words@[#]", "mixed@.halves@[#]", "mixed@.halves@[2 * (#) + $small]"),
        definitions="union { unsigned words@[400]; unsigned short halves@[804]; } mixed@;",
        memory=("mixed@",),
    ),
    _storage(
        *("cells@[#].word@", "cells@[#].bytes@[$small]"),
        definitions="union { unsigned word@; unsigned char bytes@[4]; } cells@[400];",
        memory=("cells@",),
    ),
    _storage(
        *("local[#]", "local[$small]", "a@[#]"),
        before="unsigned local[400]; memcpy(local, input@, sizeof local);",
        after="live += local[$small] + 3 * local[n];",
    ),
]
