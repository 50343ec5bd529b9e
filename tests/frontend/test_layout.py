"""Sizes, offsets, types and constants, each checked against the C compiler."""

import pytest
from frontend_support import assert_compiler_agrees, constants

# Each defines the type T, which has a member z.
RECORDS = [
    "typedef struct { char a; double b; short z; } T;",
    "typedef union { char a[13]; int z; } T;",
    "typedef struct { char a; long double z; } T;",
    "typedef struct { char a; __int128 z; } T;",
    "typedef struct { char a; float _Complex b; long double _Complex z; } T;",
    "typedef struct { char a; int z[]; } T;",
    "typedef struct { char a; long z[0]; } T;",
    "typedef struct { struct {} a; char z; } T;",
    "typedef struct { char a; union { short b; struct { char c; long z; }; }; } T;",
    "typedef struct { char a; struct tagged { long b; }; char z; } T;",
    "typedef struct { long a; } A; typedef struct { char a; A; char z; } T;",
    "typedef struct { char a; int z } T;",
    "typedef struct { int a : 3, b : 30, c : 1; char z; } T;",
    "typedef struct { char a; int : 0; char z; } T;",
    "typedef struct { char a; long : 7; char z; } T;",
    "typedef struct { char a : 7; short b : 10; long c : 60; _Bool d : 1; char z; } T;",
    "typedef struct { char a; int b : 3 __attribute__((aligned(8))); char z; } T;",
    "typedef struct { char a; int b : 30 __attribute__((packed)); char z; } T;",
    "typedef union { int a : 3; char z; } T;",
    "typedef struct { enum e { A, B } a : 2; char z; } T;",
    "typedef struct __attribute__((packed)) { char a; long z; } T;",
    "typedef struct { char a; long z; } __attribute__((__packed__)) T;",
    "typedef struct { char a; long z; } __attribute__((packed, aligned(4))) T;",
    "typedef struct { char a : 7; int b : 30; char z; } __attribute__((packed)) T;",
    "typedef struct { char a; long z __attribute__((packed)); } T;",
    "typedef struct { char a; __attribute__((aligned(32))) char z; } T;",
    "typedef struct { char a, b __attribute__((aligned(32))), z; } T;",
    "typedef struct { char a; char z[3] __attribute__((aligned)); } T;",
    "typedef struct { char a; char *__attribute__((aligned(32))) z; } T;",
    "typedef struct { char a; char *__attribute__((aligned(2))) z; } T;",
    "typedef struct { char a; _Alignas(16) struct { int z; }; } T;",
    "typedef struct { char a; int z [[gnu::aligned(16)]]; } T;",
    "typedef struct [[gnu::packed]] { char a; int z; } T;",
    "typedef float V __attribute__((vector_size(16), aligned(4))); typedef struct { V z; } T;",
    "typedef struct { char a; __typeof__(int __attribute__((aligned(32)))) z; } T;",
    "typedef struct { char a; char z __attribute__((aligned(2 * sizeof(long)))); } T;",
    "typedef struct { char z[64]; } T __attribute__((aligned(64)));",
    "typedef struct { char a; _Alignas(16) char b; _Alignas(long) char z; } T;",
    "typedef long L __attribute__((aligned(2))); typedef struct { char a; L z; } T;",
    "typedef float V __attribute__((vector_size(16))); typedef struct { char a; V z[2]; } T;",
    "typedef int W __attribute__((mode(DI))); typedef struct { char a; W z; } T;",
    "typedef float W __attribute__((mode(DF))); typedef struct { char a; W z; } T;",
    "typedef struct { char a; _Atomic(long) b; _Atomic short z; } T;",
    "typedef struct { char a; _Atomic struct { char b[8]; } z; } T;",
    "typedef struct { char a; enum __attribute__((packed)) { A = 300 } z; } T;",
    "typedef struct { char a; enum { A = 1L << 40 } z; } T;",
    "typedef struct { char a; __builtin_va_list z; } T;",
    "typedef int U; typedef struct { char U; U z; } T;",
    'typedef struct { char a; _Static_assert(1, ""); ; int (*z[3])(void); } T;',
    "#pragma pack(2)\ntypedef struct { char a; long z; } T;",
    "#pragma pack(push, 1)\ntypedef struct { char a; long z; } T;\n#pragma pack(pop)",
    "#pragma pack(push, 1)\n#pragma pack(pop)\ntypedef struct { char a; long z; } T;",
    "#pragma pack(1)\n#pragma pack()\ntypedef struct { char a; long z; } T;",
]


@pytest.mark.parametrize("record", RECORDS)
def test_a_record_is_laid_out_as_the_compiler_does(record):
    offsets = ["__builtin_offsetof(T, z)", "(long)&((T *)0)->z"]
    assert_compiler_agrees(record, ["sizeof(T)", "_Alignof(T)", "sizeof(T[3])", *offsets])


DECLARATIONS = """
#include <stddef.h>
#include <stdint.h>
#include <tgmath.h>
char c; unsigned char uc; short s; int i; unsigned u; long l; unsigned long ul; long long ll;
float f; double d; long double ld; float _Complex fc; _Bool b; __int128 wide;
int *p, grid[3][4], function(int); const int *to_const; void *any; _Atomic int atomic;
struct { unsigned narrow : 3, full : 32; int row[5]; } bits;
enum colour { RED, GREEN = 5, BLUE } colour; enum { MINUS = -1 } negative;
"""
TYPES = (
    "char, signed char, unsigned char, short, unsigned short, int, unsigned, long, unsigned long, "
    "long long, unsigned long long, float, double, long double, float _Complex, double _Complex, "
    "_Bool, __int128, int *, const int *, void *, char *, int (*)[4], int (*)(int)"
)
OPERANDS = """
c + c; -uc; ~s; !d; s << l; i + u; u + l; l + ul; ul + ll; l + ll; i + f; f * 0.5; f * 2.0f; d + ld
fc * d; fc + i; __real__ fc; b + b; wide + ul; c = l; s += d; c++; (c, s); i < d; d && f
p + l; p - p; grid; grid[1]; &grid[1][2]; *grid[0]; 2[p]; function; *function; function(c)
i ? c : s; i ? f : l; i ? p : 0; i ? p : NULL; i ? NULL : p; i ? p : any; i ? p : to_const; l ?: i
bits.narrow + 0; bits.full + 0; bits.row; RED; colour + 0; negative + 0; atomic; sizeof c
'a'; L'a'; u'a'; U'a'; "text"; 2147483648; 0x80000000; 1u; 1ul; 1LL; 0b11; 1e3f; 0x1p3L; 1.0if
(int[]){1, 2}; (typeof(s))1; (typeof(&i))0; (uint64_t)1; (int8_t)1; (ptrdiff_t)1; INT64_C(1)
__builtin_popcountl(ul); __builtin_bswap16(s); __builtin_sqrtf(f)
__builtin_choose_expr(1, f, l); __builtin_inff(); __builtin_strlen(""); __builtin_llabs(ll)
__builtin_add_overflow(i, i, p); __builtin_strchr("", 0); __builtin_memcpy(p, p, 4)
__atomic_load_n(&l, 0); __sync_fetch_and_add(&s, 1); __builtin_bswap64(ul); __builtin_powi(d, 2)
__atomic_test_and_set(&c, 0); __builtin_creal(fc); sqrt(f); sqrt(i); fabs(ld); pow(f, d)
"""


def test_expressions_have_the_types_that_the_compiler_gives():
    choices = ", ".join(f"{name}: {n}" for n, name in enumerate(TYPES.split(", ")))
    declarations = f"{DECLARATIONS}#define KIND(...) _Generic((__VA_ARGS__), {choices})"
    operands = OPERANDS.strip().replace("\n", "; ").split("; ")
    assert_compiler_agrees(declarations, [f"KIND({operand})" for operand in operands])


def test_constants_fold_as_the_compiler_folds_them():
    expressions = r"""
        -7 / 2; -7 % 2; -1 < 1u; -1L < 1u; -8 >> 1; 1u << 31; (char)200; (_Bool)0.5; (int)2.9; ~0u
        017; 'ab'; '\377'; '\x41'; '\e'; L'é'; BLUE; 0 ?: 4; 1 ? 2 : 3; 0 && 1; 1 || 0; !5
        sizeof "a" "bc"; sizeof L"ab"; sizeof "é\n"; sizeof u"\U0001F600"; sizeof grid[0]
        sizeof(void); sizeof(int (*)[9]); sizeof (char[]){1, 2, 3}; __alignof__(ld); (int)(1.5f * 4)
        __builtin_types_compatible_p(int, const int); __builtin_constant_p(3); (long)((int *)0 + 3)
        __builtin_types_compatible_p(typeof(grid[0]), typeof(&grid[0][0]))
        __builtin_types_compatible_p(int[], int[3]); offsetof(typeof(bits), row[2])
    """
    lines = [line.strip() for line in expressions.strip().splitlines()]
    assert_compiler_agrees(DECLARATIONS, "; ".join(lines).split("; "))


@pytest.mark.parametrize(
    "declaration",
    [
        "int a[] = {1, 2, 3,};",
        "int a[] = {[7] = 1, 2, [2] = 3};",
        "int a[] = {[2 ... 9] = 1};",
        "int a[][2] = {1, 2, 3, 4, 5};",
        "int a[][2] = {{1}, 2, 3, [4][1] = 5, 6};",
        'char a[] = "abc";',
        'char a[] = {"abc"};',
        'char a[] = ("abc");',
        'char a[][4] = {"abc", "d"};',
        'const char *a[] = {"abc"};',
        'struct { char n[4]; int v; } a[] = {"ab", 1, "c", 2, "d"};',
        "struct { int x, y; } a[] = {[1].y = 1, 2, 3, {y: 3}};",
        "union { int x; char y[8]; } a[] = {1, 2, 3};",
        "struct { int x : 2, : 3, y; } a[] = {1, 2, 3};",
        "extern int a[]; int a[6];",
        "int a[6]; extern int a[];",
        "typedef int row[]; row b = {1}, a = {1, 2};",
        "char a[6] __attribute__((aligned(32)));",
    ],
)
def test_an_array_gets_its_length(declaration):
    assert_compiler_agrees(declaration, ["sizeof a"])


def test_c23_types_and_constants():
    """Older compilers cannot check these, so the values come from the standard and the ABI."""
    declarations = """
        enum small : unsigned char { ONE = 1 };
        constexpr int rows = 4 * 2;
        auto inferred = 1.0f;
        typeof_unqual(const short) plain;
        struct aligned { alignas(32) char c; };
        struct [[gnu::packed]] tight { char c; int i; };
        static_assert(true);
    """
    expected = {
        "sizeof(enum small)": 1,
        "sizeof(int[rows])": 32,
        "sizeof inferred": 4,
        "sizeof plain": 2,
        "alignof(struct aligned)": 32,
        "sizeof(struct tight)": 5,
        "sizeof(bool) + true + false": 2,
        "sizeof nullptr": 8,
        "sizeof(_BitInt(17))": 4,
        "sizeof(_BitInt(65))": 16,
        "alignof(_BitInt(65))": 8,
        "sizeof u8'a'": 1,
        "1'000": 1000,
    }
    assert constants(declarations, list(expected), "c23") == expected
