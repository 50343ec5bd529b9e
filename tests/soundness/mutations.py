"""Small changes to real programs. They work on the text, so they owe nothing to the front end."""

import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

from .program import Part, Program

_NOT_CODE = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^[ \t]*#(?:\\\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)
_INNER = r"(?:[^();]|\((?:[^();]|\([^();]*\))*\))*"
_HEADER = re.compile(
    rf"\bfor\s*\([^;=]*?(?P<index>\w+)\s*=(?P<start>[^;,]*)[^;]*;"
    rf"[^;<>]*(?P<relation>[<>]=?)(?P<bound>[^;&|]*)[^;]*;(?P<step>{_INNER})\)"
)
_SUBSCRIPT = re.compile(r"\[([^\[\]]+)\]")
_INDEXED = re.compile(r"(?<![\w.>])([A-Za-z_]\w*)(?=\[)")
_LOCAL_TYPE = re.compile(r"(?:^[ \t]+|for \()(int|long|unsigned|size_t|double|float)(?= \w)", re.M)
_TYPES = ("unsigned", "long", "short", "unsigned char", "signed char", "unsigned long", "float")
_HELPERS = (
    "static int mutant_calls, mutant_zero;"
    " static long mutant_same(long x) { return x; }"
    " static long mutant_shift(long x) { return x > 0 ? x - mutant_zero : x; }"
    " static long mutant_count(long x) { mutant_calls++; return x; }"
    " static long mutant_set(long x) { mutant_zero = x & 1; return x; }\n"
)
# How far past its header a loop's references are looked for.
_REACH = 300


@dataclass(frozen=True)
class Originals:
    files: tuple[Path, ...]
    cflags: tuple[str, ...] = ()
    linked: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()

    def unchanged(self, number):
        file = self.files[number]
        part = Part(file.read_text(errors="replace").rstrip("\n") + "\n")
        flags = (f"-I{file.parent}", *self.cflags)
        return Program(file.stem, (part,), "", flags, self.linked, self.arguments)


def runnable_files(folder):
    """Those that have a `main` and a loop."""
    texts = {file: _code(file.read_text(errors="replace")) for file in sorted(folder.rglob("*.c"))}
    return tuple(
        file.resolve()
        for file, code in texts.items()
        if re.search(r"\bmain\s*\(", code) and re.search(r"\b(for|while)\b", code)
    )


def generate(originals, seed, number):
    program = originals.unchanged(number % len(originals.files))
    text = mutated(program.text, random.Random(f"{seed}/{number}"))
    return replace(program, name=f"mutations-{seed}-{number}-{program.name}", parts=(Part(text),))


def mutated(text, chance):
    for _ in range(chance.randint(1, 3)):
        edits = []
        while not edits and (headers := list(_HEADER.finditer(_code(text)))):
            edits = chance.choice(MUTATIONS)(chance.choice(headers), chance)
        if edits:
            start, end, form = chance.choice(edits)
            text = text[:start] + form.replace("@", text[start:end]) + text[end:]
    return _HELPERS * ("mutant_" in text) + text


def _code(text):
    return _NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)


def _near(pattern, header):
    return list(pattern.finditer(header.string, header.end(), header.end() + _REACH))


# Each gives possible edits: a start, an end, and new text with `@` for the old.


def _change_subscript(header, chance):
    forms = ("0", "(@) / 2", "(@) > 0 ? (@) - 1 : 0", "(@) + 1", "(@) - 1", "(@) & ~1", "(@) % 3")
    form = chance.choice([*forms, "(unsigned char)(@)", header["index"]])
    return [(*found.span(1), form) for found in _near(_SUBSCRIPT, header)]


def _change_type(header, chance):
    found = _LOCAL_TYPE.finditer(header.string, max(0, header.start() - _REACH), header.end())
    return [(*declaration.span(1), chance.choice(_TYPES)) for declaration in found]


def _change_bound(header, chance):
    index, sign = header["index"], "+" if "<" in header["relation"] else "-"
    return [
        (*header.span("bound"), chance.choice([" (@) - 1", " (@) / 2", " (@) * 0.5", " 2"])),
        (*header.span("start"), f" (@) {sign} 1"),
        (*header.span("relation"), chance.choice(["!=", header["relation"][0] + "="])),
        (*header.span("step"), f" {index} {sign}= {chance.randint(2, 3)}"),
    ]


def _add_jump(header, chance):
    jump = chance.choice(["break", "break", "continue"])
    condition = chance.choice(["{} == 2", "{} > 3", "{} % 2"]).format(header["index"])
    return [(header.end(), header.end(), f" if ({condition}) {jump}; else")]


def _add_alias(header, chance):
    """The sanitizers cannot see a broken `restrict`."""
    references = _near(_INDEXED, header)
    names = sorted({found[1] for found in references})
    if len(names) < 2 or "restrict" in header.string:
        return []
    one, other = chance.sample(names, 2)
    if chance.random() < 0.5:
        return [(header.start(), header.start(), f"if ({one} = {other}, 0) {{}} else ")]
    form = f"({header['index']} % 2 ? @ : {other})"
    return [(*found.span(1), form) for found in references if found[1] == one]


def _add_call(header, chance):
    form = f" mutant_{chance.choice(['same', 'shift', 'count', 'set'])}(@)"
    spans = [header.span("bound"), *[found.span(1) for found in _near(_SUBSCRIPT, header)[:2]]]
    return [(*span, form) for span in spans]


MUTATIONS = (_change_subscript, _change_type, _change_bound, _add_jump, _add_alias, _add_call)
