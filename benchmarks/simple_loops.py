"""Write random small loops, which `extract --remarks` turns into training data with no run.

python benchmarks/simple_loops.py FOLDER [--files 40] [--seed 1]
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

FUNCTIONS_A_FILE = 50
NAMES = "abcdef"


class Kernel:
    """Most of a loop is plain, and each of its oddities has its own chance."""

    def __init__(self, rng: random.Random, number: int) -> None:
        self.rng, self.number = rng, number
        self.type = rng.choice(["float", "double", "double", "int"])
        self.is_global = rng.random() < 0.6
        self.odd = rng.choice([0, 0, 0.15, 0.4, 1])
        self.way = rng.choice(["column", "column", "field", "field", "step", "index", "fixed"])
        self.fields = rng.choice([2, 3, 5])

    def name(self, letter: str) -> str:
        return f"{letter}{self.number}"

    def cell(self, letters: str = NAMES, may_shift: bool = True) -> str:
        rng = self.rng
        letter = rng.choice(letters)
        at = "i" + rng.choice(["", "", "", "", " + 1", " - 1", " + 2"] if may_shift else [""])
        if rng.random() >= self.odd:
            return f"{self.name(letter)}[{at}]"
        return {
            "column": f"{self.name('m' + letter)}[{at}][j]",
            "field": f"{self.name('s' + letter)}[{at}][{rng.randrange(self.fields)}]",
            "step": f"{self.name(letter)}[{rng.choice(['2', '3', 'k'])} * i]",
            "index": f"{self.name(letter)}[at[i]]",
            "fixed": f"{self.name(letter)}[{rng.choice(['j', 'k', '7'])}]",
        }[self.way]

    def value(self, letters: str = "cdef") -> str:
        rng = self.rng
        terms = [
            self.cell(letters) if rng.random() < 0.8 else rng.choice(["x", "2", "i"])
            for _ in range(rng.choice([1, 1, 2, 2, 3, 5, 9]))
        ]
        text = terms[0] + "".join(f" {rng.choice('++-**' * 3 + '/')} {term}" for term in terms[1:])
        return (
            f"{rng.choice(['sqrt', 'exp', 'fabs', 'hidden'])}({text})"
            if rng.random() < 0.05
            else text
        )

    def statement(self) -> str:
        rng = self.rng
        store = f"{self.cell('ab', may_shift=False)} {rng.choice(['=', '=', '+=', '*='])}"
        test = f"{self.cell()} {rng.choice('<>')} {rng.choice(['0', 'x', self.cell()])}"
        cell = self.cell("cdef")
        choices = {
            f"{store} {self.value()};": 55,
            f"{store} {self.value('abcd')} + x;": 12,
            f"{{ {self.type} t = {self.value()}; {store} t * t; }}": 6,
            f"if ({test}) {store} {self.value()};": 5,
            f"if ({test}) {store} {self.value()}; else {self.cell('ab')} = {self.value()};": 2,
            f"{store} {test} ? x : 0;": 1,
            f"r {rng.choice('+++*')}= {self.value()};": 10,
            f"if ({cell} > r) r = {cell};": 2,
            f"if ({test}) r += {cell};": 1,
            f"if ({test}) break;": 2,
            f"{store} r; r = {self.value()};": 2,
        }
        return rng.choices(list(choices), list(choices.values()))[0]

    def text(self) -> str:
        rng, type_ = self.rng, self.type
        shapes = [("", "[4000]"), ("m", "[1000][200]"), ("s", f"[1000][{self.fields}]")]
        arrays = [
            f"{type_} {self.name(kind + letter)}{shape}"
            for letter in NAMES
            for kind, shape in shapes
        ]
        header = rng.choices(
            [
                "i = 1; i < n; i++",
                "i = 1; i < 900; i++",
                "i = n; i > 0; i--",
                "i = 1; i < n; i += 2",
            ],
            [9, 8, 1, 1],
        )[0]
        body = "\n".join(
            f"    {self.statement()}" for _ in range(rng.choice([1, 1, 1, 1, 2, 2, 3, 6]))
        )
        parameters = ["int n", "int j", "int k", f"{type_} x", *([] if self.is_global else arrays)]
        return (
            "".join(f"{array};\n" for array in arrays if self.is_global)
            + f"{type_} {self.name('kernel')}({', '.join(parameters)}) {{\n  {type_} r = 1;\n"
            + f"  for (int {header}) {{\n{body}\n  }}\n  return r;\n}}\n"
        )


def program(rng: random.Random) -> str:
    kernels = [Kernel(rng, number).text() for number in range(FUNCTIONS_A_FILE)]
    return "#include <math.h>\ndouble hidden(double);\nint at[4000];\n" + "\n".join(kernels)


def write_programs(about: str, stem: str, files: int, make: Callable[[random.Random], str]) -> None:
    """The command line of a generator."""
    parser = argparse.ArgumentParser(description=about.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=files)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    for file in range(options.files):
        (options.folder / f"{stem}{file}.c").write_text(make(rng))


if __name__ == "__main__":
    write_programs(__doc__, "loops", 40, program)
