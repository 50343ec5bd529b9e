"""Write programs of random small loops, which `tune` turns into training data.

python benchmarks/timed_loops.py FOLDER [--files 20] [--seed 1]
"""

import random

from simple_loops import FUNCTIONS_A_FILE, NAMES, Kernel, write_programs

TYPES = ["float", "double", "unsigned"]
LENGTH, ROWS, COLUMNS, FIELDS, CALLS = 4000, 500, 200, 5, 100


class TimedKernel(Kernel):
    """All kernels of a type share their arrays, and those that they write are reset each time."""

    def __init__(self, rng: random.Random, number: int) -> None:
        super().__init__(rng, number)
        self.type = rng.choice(["float", "float", "double", "double", "unsigned"])
        self.length = ROWS if self.odd and self.way == "column" else LENGTH

    def name(self, letter: str) -> str:
        return f"{letter}_{self.type}"

    def value(self, letters: str = "cdef") -> str:
        text = super().value(letters)
        if self.type != "unsigned":
            return text
        # Nothing may trap, or be undefined.
        return text[text.find("(") + 1 :].rstrip(")").replace("/", "^")

    def text(self) -> str:
        rng, type_, last = self.rng, self.type, self.length - 4
        headers = [
            "1; i < n; i++",
            f"1; i < {last}; i++",
            f"4; i < {last}; i++",
            "n; i > 0; i--",
            "1; i < n; i += 2",
        ]
        header = rng.choices(headers, [9, 4, 5, 1, 1])[0]
        body = "\n".join(
            f"    {self.statement()}" for _ in range(rng.choice([1, 1, 1, 1, 1, 2, 2, 3, 5]))
        )
        parameters = ["int n", "int j", "int k", f"{type_} x", *self.passed(declared=True)]
        return (
            f"__attribute__((noipa)) {type_} kernel{self.number}({', '.join(parameters)}) {{\n"
            f"  {type_} r = 1;\n  for (int i = {header}) {{\n{body}\n  }}\n  return r;\n}}\n"
        )

    def passed(self, declared: bool = False) -> list[str]:
        return [] if self.is_global else arrays_of(self.type, declared)

    def call(self) -> str:
        arguments = ", ".join([str(self.length - 4), "3", "2", "1", *self.passed()])
        reset = f"reset_{self.type}({int(self.odd and self.way in ('column', 'field'))})"
        return f"  REPEAT({reset}, kernel{self.number}({arguments}));\n"


def arrays_of(type_: str, declared: bool = True) -> list[str]:
    shapes = {"": f"[{3 * LENGTH}]", "m": f"[{ROWS}][{COLUMNS}]", "s": f"[{LENGTH}][{FIELDS}]"}
    return [
        f"{type_} {kind}{letter}_{type_}{shape}" if declared else f"{kind}{letter}_{type_}"
        for letter in NAMES
        for kind, shape in shapes.items()
    ]


def data_of(type_: str) -> str:
    """Values lie near 1, so that few products vanish or overflow."""
    value = "1 + (i + n) % 3" if type_ == "unsigned" else "1 + ((i + n) % 7 - 3) / 4096.0"

    def filling(letters: str) -> str:
        return "".join(
            f" fill_{type_}({x}_{type_}, m{x}_{type_}, s{x}_{type_}, {ord(x)}, all);"
            for x in letters
        )

    return "".join(f"{array};\n" for array in arrays_of(type_)) + (
        f"static {type_} first_{type_}[{FIELDS * LENGTH + 128}];\n"
        f"static void fill_{type_}({type_} *v, {type_} m[][{COLUMNS}], void *s, int n, int all) "
        f"{{\n"
        f"  memcpy(v, first_{type_} + n, {3 * LENGTH} * sizeof *v);\n"
        f"  if (all) memcpy(s, first_{type_} + n, {FIELDS * LENGTH} * sizeof *v);\n"
        f"  for (int i = 0; all && i < {ROWS}; i++) m[i][3] = v[i];\n}}\n"
        f"static void reset_{type_}(int all) {{{filling('ab')} }}\n"
        f"static void start_{type_}(int n, int all) {{\n"
        f"  for (int i = 0; i < {FIELDS * LENGTH + 128}; i++) first_{type_}[i] = {value};\n"
        f" {filling(NAMES)}\n}}\n"
    )


def program(rng: random.Random) -> str:
    kernels = [TimedKernel(rng, number) for number in range(FUNCTIONS_A_FILE)]
    return (
        "#include <math.h>\n#include <stdio.h>\n#include <string.h>\n"
        f"#define REPEAT(reset, call) for (int c = 0; c < {CALLS}; c++) reset, kept = call\n"
        f"volatile double kept;\nint at[{LENGTH}];\n"
        "__attribute__((noipa)) double hidden(double x) { return x / 2; }\n"
        + "".join(map(data_of, TYPES))
        + "\n".join(kernel.text() for kernel in kernels)
        + f"int main(void) {{\n  for (int i = 0; i < {LENGTH}; i++) at[i] = i * 7 % {LENGTH};\n"
        + "".join(f"  start_{type_}(0, 1);\n" for type_ in TYPES)
        + "".join(kernel.call() for kernel in kernels)
        + '  puts("done");\n}\n'
    )


if __name__ == "__main__":
    write_programs(__doc__, "timed", 20, program)
