"""Random constant expressions: the front end gives a compiled program's value, or none."""

import random
import subprocess

import pytest
from frontend_support import unit_of

DECLARATIONS = """
enum first { F0, F1 = 7 }; enum second { S0 = -1 }; enum third { T0 };
enum big { B0 = 0x80000000, B1 = B0 > -1, B2 = B0 / 2 - 0x40000001 > 0 };
enum wide { W0 = -1, W1 = 0x80000000, W2, W3 = W2 > -1 };
enum __attribute__((packed)) small { P0 = 200 };
enum __attribute__((mode(HI))) half { H0 = 1 };
typedef unsigned byte __attribute__((mode(QI)));
struct { unsigned a : 3, b : 32; int c : 31; unsigned long d : 40, e : 32; long f : 33, g : 32;
         unsigned long long h : 64; _Bool i : 1; enum first j : 4; } bits;
const short cs; volatile unsigned long vl; _Atomic int at; float fl; char text[3]; int *ptr;
const int fixed[2]; int function(int, ...); float _Complex cx; enum first en; __int128 huge;
"""


def listed(text):
    return [item.strip() for item in text.split(";")]


INTEGERS = listed("""
    _Bool; char; signed char; unsigned char; short; unsigned short; int; unsigned; long;
    unsigned long; long long; unsigned long long; __int128; unsigned __int128; enum first;
    enum second; enum third; enum big; enum small; enum half; byte""")
REALS = listed("float; double; long double; _Float128; _Float32; _Float64; _Float16")
OTHERS = listed("""
    char *; const char *; int *; const int *; void *; int (*)(int); int (*)(int, ...);
    const int (*)[2]; float _Complex; double _Complex""")
WHOLE = listed(r"""
    0; 1; 2; 3; 7; 31; 255; 256; 65535; 2147483647; 2147483648; 4294967295; 0x80000000; 0xffffffff;
    1u; 3l; 5ul; 1ll; 2ull; 9223372036854775807; 9223372036854775808; 0x8000000000000000; 'a';
    037777777777; '\377'; 'ab'; L'a'; u'\xffff'; U'a'; F1; S0; B0; B1; B2; W1; W2; W3; P0; H0;
    (long)(char *)-1""")
FRACTIONS = listed("""
    0.5; 0.1; 0.1f; 0.1L; 3.0; 3.0f; 3.0L; 1e10; 1e10f; 16777217.0; 16777217.0f; 0x1p-54L; 0x1p-30f;
    1.0Q; 0.000000000000000055511151231257827021181583404541015625L; 9007199254740993.0L;
    2049.0f16""")
OBJECTS = [f"(bits.{member} + 0)" for member in "abcdefghij"]
OBJECTS += listed("cs; vl; at; en; huge; __builtin_expect(cs < 1, 1)")
UNSUMMED = listed("fl; text; ptr; fixed; &fixed; function; cx; __func__; (0, bits.a); (0, bits.d)")
COMPARISONS = ["<", "<=", "==", "!=", "&&", "||"]


class Expressions:
    """No operator here is undefined for any operand, once signed arithmetic wraps."""

    def __init__(self, seed):
        self.choice = random.Random(seed).choice

    def real(self, depth):
        if not depth:
            return self.choice(FRACTIONS)
        real, any_ = self.real(depth - 1), self.choice([self.real, self.whole])(depth - 1)
        symbol = self.choice("+-*/")
        return self.choice([real, f"({self.choice(REALS)}){any_}", f"({any_} {symbol} {real})"])

    def whole(self, depth, leaves=WHOLE):
        if not depth:
            return self.choice(leaves)
        one, other = (self.whole(self.choice(range(depth)), leaves) for _ in range(2))
        forms = [
            lambda: f"({one} {self.choice([*'+-*&|^', *COMPARISONS])} {other})",
            lambda: f"({one} {self.choice('+-*&|^<')} {other})",
            lambda: f"({one} {self.choice(['/', '%', '>>', '<<'])} {self.choice(['3', '7ul'])})",
            lambda: f"({self.choice('-~!+')}{one})",
            lambda: f"(({self.choice(INTEGERS)}){one})",
            lambda: f"({self.whole(0)} ? {one} : {other})",
            lambda: f"({self.real(depth)} {self.choice(COMPARISONS)} {self.choice(WHOLE)})",
            lambda: f"({self.real(depth - 1)} {self.choice(COMPARISONS)} {self.real(depth - 1)})",
            lambda: self.about_type(depth - 1),
        ]
        return self.choice(forms)()

    def about_type(self, depth):
        whole = self.whole(depth, OBJECTS + WHOLE[::3])
        operand = self.choice([whole, whole, self.real(depth), self.choice(UNSUMMED)])
        named = self.choice(INTEGERS[6:12] * 3 + INTEGERS + REALS + OTHERS)
        return self.choice(
            [
                f"sizeof({operand})",
                f"_Alignof(__typeof__({operand}))",
                f"((__typeof__({whole}))-1 < 0)",
                f"_Generic({operand}, {named}: 1, default: 0)",
                f"__builtin_types_compatible_p(__typeof__({operand}), {named})",
            ]
        )


class Records:
    def __init__(self, seed):
        self.choice = random.Random(seed).choice
        self.types = [*INTEGERS, *REALS, "void *", "float _Complex", "_Atomic(long)", *["int"] * 3]

    def attribute(self):
        words = self.choice(["", "", "", "", "packed", "aligned(2)", "aligned(16)", "aligned"])
        return words and f"__attribute__(({words}))"

    def member(self, name):
        type_, most = self.choice([("char", 8), ("short", 16), ("unsigned", 32), ("long", 64)])
        bits = self.choice([1, 3, most // 2 + 1, most])
        plain = f"{self.choice(self.types)} {name}{self.choice(['', '', '[3]', '[0]'])}"
        forms = [plain, plain, f"{type_} {name} : {bits}", f"{type_} : {self.choice([0, bits])}"]
        return f"{self.choice(forms)} {self.attribute()};"

    def record(self, name):
        pack = self.choice(
            ["", "", "", "", "1", "2", "8", "push, 4", "push, a, 2", "pop", "pop, a"]
        )
        members = " ".join(self.member(f"m{n}") for n in range(self.choice(range(1, 5))))
        body = f"{{ {members} {self.choice(self.types)} last; }} {self.attribute()}"
        keyword = self.choice(["struct", "struct", "struct", "union"])
        text = f"#pragma pack({pack})\ntypedef {keyword} {body} {name};\n"
        self.types[-3:] = [*self.types[-2:], name]
        return text


def of_expressions(seed, count=400):
    generator = Expressions(seed)
    expressions = [generator.whole(3) for _ in range(count)]
    return "", expressions + [generator.about_type(2) for _ in range(count)]


def of_records(seed, count=60):
    generator, names = Records(seed), [f"R{n}" for n in range(count)]
    forms = ("sizeof({})", "_Alignof({})", "__builtin_offsetof({}, last)")
    return "".join(map(generator.record, names)), [f.format(n) for n in names for f in forms]


def disagreements(declarations, expressions, folder):
    body = "".join(
        f'static long long probe{n} = {expression}; printf("%lld\\n", probe{n});\n'
        for n, expression in enumerate(expressions)
    )
    source = (
        f"int printf(const char *, ...);{DECLARATIONS}{declarations}int main(void) {{\n{body}}}"
    )
    command = [
        "gcc",
        "-w",
        "-fwrapv",
        "-Wno-packed-bitfield-compat",
        "-xc",
        "-",
        "-o",
        folder / "probe",
    ]
    subprocess.run(command, input=source.replace("static ", ""), text=True, check=True)
    theirs = map(int, subprocess.check_output([folder / "probe"]).split())
    ours = [
        getattr(variable.initialiser, "value", None)
        for variable in unit_of(source).statics
        if variable.name.startswith("probe")
    ]
    assert sum(value is not None for value in ours) > len(ours) / 4
    return [
        (expression, own, right)
        for expression, own, right in zip(expressions, ours, theirs, strict=True)
        if own not in (None, right)
    ]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("generate", [of_expressions, of_records])
def test_a_constant_has_the_compilers_value_or_none(generate, seed, tmp_path):
    assert disagreements(*generate(seed), tmp_path) == []
