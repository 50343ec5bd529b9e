"""Layout attributes in random places: a size or an offset is the compiler's, or is not known."""

import random
import re
import subprocess

import pytest
from frontend_support import unit_of

ATTRIBUTES = ["packed", "aligned(1)", "aligned(2)", "aligned(16)", "aligned(32)", "aligned"]
ATTRIBUTES += ["mode(HI)", "vector_size(16)", "may_alias", "unused"]
SPELLINGS = ["__attribute__(({}))"] * 4 + ["[[gnu::{}]]"] * 2 + ["[[other::{}]]", "[[{}]]"]
# Each `@` is a place for an attribute, and each `$` one for `_Alignas` too.
TYPES = ["char", "short", "long @ int", "unsigned", "double", "U#", "U#", "__typeof__(@ int @)"]
TYPES += ["enum @ { E% @ } @", "struct @ { char c; int i; } @", "union @ { short s[3]; } @"]
TYPES += ["struct @ early @", "enum @ known @", "_Atomic(@ short @)", "__typeof__(U#)"]
DECLARATORS = ["~ @"] * 4 + ["* @ ~ @", "* @ const @ * @ ~", "~ @ [3] @", "(@ ~) @", "(@ * @ ~)[2]"]
DECLARATORS += ["* @ ~[2]", "(@ * @ ~)(@ int @) @", "(@ ~[2])[3] @"]
MEMBERS = [
    "$ struct @ { char ~; int i%; } @ $;",
    "$ union @ { short ~; } @ $;",
    "$ int ~b @ : 3 @, ~;",
]
RECORDS = ["struct @ { ? } @", "struct @ tag% @ { ? } @", "union @ { ? } @"]
PROBES = ["sizeof(T#)", "_Alignof(T#)", "__builtin_offsetof(T#, z)", "sizeof(((T# *)0)->z)"]
PROBES += ["sizeof(U#)", "_Alignof(U#)", "__alignof__(((T# *)0)->z)", "__alignof__(v#)"]
PROBES += ["sizeof(v#)", "_Alignof(N#)", "sizeof(N#)"]
SHARED = "struct early { char c; int i; }; enum known { KNOWN };"


def declarations(chance, number):
    def declared(name, types=TYPES):
        return f"$ {chance.choice(types)} $ {chance.choice(DECLARATORS)}".replace("~", name)

    def member(name):
        other = chance.choice(["", "", "", f", @ {name}2 @"])
        plain = f"{declared(name)}{other};"
        return chance.choice([*[plain] * 9, *MEMBERS]).replace("~", name)

    def fill(place):
        if place[0] == "%":
            return f"{number}_{place.start()}"
        if chance.random() > 0.05:
            return ""
        if place[0] == "$" and chance.random() < 0.3:
            return chance.choice(["_Alignas(32)", "_Alignas(long)", "_Alignas(0)"])
        return chance.choice(SPELLINGS).format(chance.choice(ATTRIBUTES))

    record = chance.choice(RECORDS).replace("?", f"char a; {member('y')} {member('z')}")
    # gcc lets an aligned name for an array of atomics change every such array in the file.
    named = [each for each in TYPES if "_Atomic" not in each]
    alias = declared("U#", [each for each in named if "U#" not in each])
    text = f"typedef {alias}; @ typedef @ {record} T# @; {declared('v#')};"
    text += f" typedef __typeof__({declared('', named)}) N#;".replace("( )", "").replace("(@ )", "")
    return re.sub(r"[@$%]", fill, text).replace("#", str(number))


def compiled(lines, folder):
    """What gcc makes of the lines that it accepts."""
    while True:
        probes = [probe.replace("#", str(number)) for number in lines for probe in PROBES]
        source = "\n".join([SHARED, *lines.values()])
        body = "".join(f'__builtin_printf("%d ", (int){probe});' for probe in probes)
        command = ["gcc", "-w", "-xc", "-", "-o", folder / "probe"]
        text = f"{source}\nint main(void) {{ {body} }}"
        done = subprocess.run(command, input=text, text=True, capture_output=True)
        if not done.returncode:
            values = map(int, subprocess.check_output([folder / "probe"]).split())
            return source, dict(zip(probes, values, strict=True))
        refused = {int(line) for line in re.findall(r":(\d+):\d+: error", done.stderr)}
        kept = {n: text for at, (n, text) in enumerate(lines.items(), 2) if at not in refused}
        assert kept != lines, done.stderr
        lines = kept


def disagreements(seed, folder):
    chance = random.Random(seed)
    lines = {number: declarations(chance, number) for number in range(300)}
    source, theirs = compiled(lines, folder)
    probes = "".join(f"\nlong probe{at} = {probe};" for at, probe in enumerate(theirs))
    statics = {variable.name: variable.initialiser for variable in unit_of(source + probes).statics}
    ours = {probe: getattr(statics[f"probe{at}"], "value", None) for at, probe in enumerate(theirs)}
    assert sum(value is not None for value in ours.values()) > len(lines) * len(PROBES) / 4
    return [
        (probe, ours[probe], right, lines[int(re.search(r"\d+", probe)[0])])
        for probe, right in theirs.items()
        if ours[probe] not in (None, right)
    ]


@pytest.mark.parametrize("seed", range(2))
def test_a_layout_is_the_compilers_or_unknown(seed, tmp_path):
    assert disagreements(seed, tmp_path) == []
