"""Statements for a loop's body. Data are unsigned, so that nothing overflows or rounds."""

from .case import Context

PLAIN = [
    *["$place = $value;"] * 6,
    "$place += $value;",
    "$place = $place * 3u + $input;",
    "if ($condition) $place = $value;",
    "if ($condition) $place = $value; else $place = $value;",
    "if ($condition) continue;",
    "switch (i % 3) { case 0: $place = $value; case 1: $place ^= $value; break; default: ; }",
    "switch ($input & 3) { case 0: continue; case 2: $place = $value; }",
    "{ unsigned own[2] = {$value, $value}; $place = own[i & 1]; }",
    "$condition && ($place = $value);",
]

CONDITIONS = [
    *("($input & 1)", "($input & 1)", "($place & 2)", "(i & 1)", "(i % 3 == 0)", "(m > 2)"),
    *("(i < 4)", "(i > m)", "(i == 2)", "(i != n - 1)", "(i - 3u < 4)"),
]

VALUES = ["$input", "$input", "($input + i)", "($place + $input)", "($place * 5u + 1)"]

_TEMPORARY_USES = [
    *["T = $value; $place = T;"] * 3,
    "$place = T; T = $value;",
    "if ($condition) T = $value; $place = T;",
    "if ($condition) T = $value; else T = $input; $place = T;",
    "if ($condition) { T = $value; $place = T; }",
    "if (i & 1) T = $value; if (i & 1) $place = T;",
    "if (i < 6) T = $value; if (i <= 6) $place = T;",
    "for (int r = 0; r < m; r++) T = $value; $place = T;",
    "T = 0; for (int r = 0; r < m; r++) T += $value; $place = T;",
    "switch ($input & 3) { case 0: T = 1; case 1: $place = T; break; default: T = $value; }",
    "$condition || (T = $value); $place = T;",
    "T = $value;",
]

_ACCUMULATIONS = [
    *("T += $value;", "T -= $value;", "T ^= $value;", "T *= $value | 1;", "T = $input + T - i;"),
    *("if ($condition) T++;", "if ($input > T) T = $input;", "T = T && $input % 9;"),
    "T = input@[i] < T ? input@[i] : T;",
    "if (input@[i] > T) T = input@[i];",
    "for (int r = 0; r < m; r++) T += $value;",
    # Each of the rest differs from a reduction in one respect.
    *("T = $value - T;", "T = T * 3u + $value;", "T += $value; T ^= $input;", "T += T + $input;"),
    *("T += $input; $place = T;", "if (T & 1) T += $input;"),
    *("T = (T + $input) / 2;", "T = (unsigned char)T + $input;", "T = (T + $input) % 1000;"),
    "if (input@[i] > T) T = input@[i] / 2;",
    "if ((int)input@[i] > (int)T) T = input@[i]; if (input@[i + 1] > T) T = input@[i + 1];",
    "if (input@[i] > T) { T = input@[i]; $place = i; }",
    "T += $input; if ($condition) T = 0;",
    "{ unsigned sum = T += $input; $place = sum; }",
]

# What `T` may stand for.
_SCALARS = [
    *[("t", Context(before="unsigned t = 7;"))] * 2,
    *[("t", Context(before="unsigned t = 7;", after="live += t;"))] * 3,
    ("t", Context(before="unsigned char t = 7;", after="live += t;")),
    ("t@", Context("unsigned t@;", ("t@",))),
    ("(*to)", Context(before="unsigned t = 7, *to = &t;", after="live += t;")),
    ("t", Context(before="unsigned t = 7, *to = &t;", after="live += *to;")),
    ("box.t@", Context(before="struct { unsigned t@, u@; } box = {7};", after="live += box.t@;")),
    ("work[1]", Context(before="unsigned work[2] = {1, 2};", after="live += work[1];")),
    ("a@[2]", Context()),
    ("b@[input@[i] % 4]", Context()),
]


def _on_scalars(statements):
    return [
        (statement.replace("T", name), context)
        for statement in statements
        for name, context in _SCALARS
    ]


def _call(statement, definitions, *memory):
    return statement, Context(definitions, memory)


_CALLS = [
    _call("$place = mix@($value);", "unsigned mix@(unsigned x) { x *= 3; return x + 1; }"),
    _call(
        "put@($pointer, $index, $value);",
        "void put@(unsigned *to, int at, unsigned x) { to[at] = x; }",
    ),
    _call("$place = get@($index);", "unsigned get@(int at) { return a@[at + $small]; }"),
    _call("$place = next@();", "unsigned next@(void) { static unsigned s; return s = s * 5 + 1; }"),
    _call(
        "$place = via@($value);",
        "unsigned via@(unsigned x) { static unsigned s; s = x; return s; }",
    ),
    _call("add@($value);", "unsigned sum@; void add@(unsigned x) { sum@ += x; }", "sum@"),
    _call(
        "$place = add@($input);",
        "unsigned sum@; unsigned add@(unsigned x) { return sum@ += x; }",
        "sum@",
    ),
    _call(
        "note@($value);",
        "unsigned seen@; void note@(unsigned x) { if (x & 1) return; seen@ = x; }",
        "seen@",
    ),
    _call(
        "copy@($pointer + ($index), $pointer + ($index), $small);",
        "void copy@(unsigned *to, unsigned *from, int count) { while (count--) *to++ = *from++; }",
    ),
    _call(
        "action@($pointer + ($index));",
        "void mix@(unsigned *at) { at[$small] = *at * 3; } void (*action@)(unsigned *) = mix@;",
    ),
    _call("memset($pointer + ($index), i, 2 + 2 * $small);", ""),
    _call("memcpy($pointer + ($index), input@ + i, 4 * $small);", ""),
    _call("memcpy($pointer + i * m, input@ + i, (m + $small / 3) * sizeof(unsigned));", ""),
    _call("memmove($pointer + ($index), $pointer + ($index), 4);", ""),
]

_SCRATCH_ARRAYS = [
    (f"{fill} {use}", context)
    for fill in (
        "for (int r = 0; r < 4; r++) work@[r] = $value;",
        "for (int r = 0; r < m; r++) work@[r] = $value;",
        "for (int r = 0; r <= i % 4; r++) work@[r] = $value;",
        "for (int r = 0; r < 4; r++) if ($condition) work@[r] = $value;",
        "memset(work@, i, 13 + $small);",
    )
    for use in ("$place = work@[$small];", "for (int r = 0; r < m; r++) $place += work@[r];")
    for context in (
        Context("unsigned work@[8];", ("work@",)),
        Context(before="unsigned work@[8] = {0};"),
    )
]

# Statements that need a context. A loop takes one at most, as their names collide.
THEMES = [_on_scalars(_TEMPORARY_USES), _on_scalars(_ACCUMULATIONS), _CALLS, _SCRATCH_ARRAYS]
