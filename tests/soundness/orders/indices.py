"""Loop headers and subscripts. With 5 <= n <= 12 and m <= 5, `i` stays in [0, 24]."""

from .case import Context

# Each header comes with what must stand before it.
HEADERS = [
    *[("", "for (int i = 0; TEST(i < n); i++)")] * 6,
    ("", "for (int i = 1; TEST(i <= n); ++i)"),
    ("", "for (int i = 0; TEST(i < 8); i++)"),
    ("", "for (int i = m; TEST(i < n + m); i++)"),
    ("", "for (int i = n - 1; TEST(i >= 0); i--)"),
    ("", "for (int i = 0; TEST(i < 2 * n); i += 2)"),
    ("", "for (int i = 2 * n; TEST(i > 0); i -= 3)"),
    ("", "for (int i = 0; TEST(i < n); i += m + 1)"),
    ("", "for (int i = 1; TEST(i <= 2 * n); i *= 2)"),
    ("", "for (unsigned i = 0; TEST(i != n); i++)"),
    ("", "for (unsigned i = n - 1; TEST(i < n); i--)"),
    ("", "for (unsigned char i = 0; TEST(i < 10); i++)"),
    ("", "for (long i = 0; TEST(i < n && i < 7); i++)"),
    ("int i = n;", "while (TEST(i-- > 0))"),
    ("int i = 0;", "while (TEST(++i < n))"),
]

INJECTIVE_SUBSCRIPTS = [
    *["i"] * 8,
    *("i + $small", "2 * i", "2 * i + $small", "3 * i + $small", "24 - i", "i + n", "i + m"),
]

OTHER_SUBSCRIPTS = [
    *("$small", "n", "n - 1", "i + n - 1", "i + 7", "i + 8", "2 * n - i", "i * m", "i * n + m"),
    *("i / 2", "i % 4", "i % 16", "i >> 1", "i & 6", "i | 1", "i ^ 1", "i * (i + 1) / 2"),
    *("(i - 3) * (i - 3) % 400", "((int)i - 3) / 2 + 2", "((int)i - 5) % 4 + 4", "i < 4 ? i : 4"),
    *("(unsigned char)(i * 64)", "(unsigned char)(i + 250)", "(signed char)(i * 32) + 128"),
    *("(i * 0x40000000u) >> 28", "((unsigned)i - 4) % 8", "input@[i] % 8", "!i", "i + (i > 3)"),
]


def _induction(declaration, advance, *subscripts):
    return Context(before=declaration, inductions=("k",)), advance, subscripts or ("k",)


# A second variable: its context, the statement that moves it, and subscripts that use it.
SECOND_INDICES = [
    _induction("int k = $small;", "k += $small;", "k", "k + $small"),
    _induction("int k = 0;", "k += m;", "k", "k + i"),
    _induction("int k = 30;", "k--;", "k", "k + i"),
    _induction("int k = 0;", "k += i;"),
    _induction("int k = 0;", "if (m) k++;"),
    _induction("int k = 0;", "if (i % 3) k++;"),
    _induction("int k = 0;", "k = 1 - k;", "k", "2 * i + k"),
    _induction("int k = 0;", "for (int r = 0; r < m; r++) k++;"),
    _induction("int k = 0;", "for (int r = 3; r < i; r++) k++;"),
    _induction("unsigned char k = 250;", "k += 64;"),
    _induction("unsigned char k = 250;", "k++;"),
    _induction("unsigned short k = 0;", "k += 0x4000;", "k / 256"),
    _induction("unsigned k = 0;", "k += 0x80000000u;", "k >> 28", "k % 7"),
    (Context(before="int k = 0;"), "if (input@[i] & 1) k++;", ("k",)),
    (Context(before="int k = 0;"), "k += input@[i] % 3;", ("k",)),
    (Context(before="int k;"), "k = i; if (input@[i] & 1) k++;", ("k",)),
]

# An inner loop, with subscripts for its body.
INNER_LOOPS = [
    ("for (int j = 0; j < m; j++)", ("i * m + j", "j * n + i", "i * m + j + 1", "i + j")),
    ("for (int j = 0; j <= m; j++)", ("i * m + j", "i * (m + 1) + j", "j * 25 + i")),
    ("for (int j = 0; j < n; j++)", ("i * n + j", "j * n + i", "i * m + j", "j")),
    ("for (int j = 0; j < 4; j++)", ("4 * i + j", "3 * i + j", "4 * i + 3 - j", "j")),
    ("for (int j = 0; j < i; j++)", ("i * (i - 1) / 2 + j", "i * n + j", "j * n + i", "j")),
    ("for (int j = 0; j <= i; j++)", ("i * (i + 1) / 2 + j", "i * (i - 1) / 2 + j", "i - j")),
    ("for (int j = i; j < n; j++)", ("i * n + j", "j * n + i", "j", "i")),
    ("for (int j = 0; j < input@[i] % 4; j++)", ("4 * i + j", "2 * i + j", "i")),
]
