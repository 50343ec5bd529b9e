"""Loops: a way to count, put into one of C's forms, around a body."""

from dataclasses import dataclass

from .rules import define, rule
from .scope import Frame, Item
from .statements import block

rule("bound").forms(
    {
        "$size": 16,
        "$constant_bound": 7,
        "$knob": 3,
        "$knob + $constant_bound": 2,
        "$small + $digit": 1.5,
        "$size + $small": 1,
        "(int)$size - $digit": 1.5,
        "$size / 2": 0.5,
        "$size * 2": 0.4,
        "$outer_index + $digit": 2,
        "$size * 0.75": 0.15,
    },
    is_leaf=True,
)
rule("constant_bound").forms({"2": 2, "3": 2, "4": 3, "6": 2, "8": 1}, is_leaf=True)
rule("start").forms({"$first": 12, "$outer_index": 1, "$small": 1}, is_leaf=True)
rule("stride").forms({"2": 3, "3": 1, "$knob + 1": 1.5, "1u": 0.3, "2L": 0.3}, is_leaf=True)


@dataclass
class _Counting:
    """Forms, with `@` for the variable. `index` is a small number that tells iterations apart."""

    type: str
    start: str
    test: str
    step: str
    index: str = "@"
    is_wide: bool = False


def _upward(scope):
    test = scope.part.pick(
        {
            "@ < $bound": 24,
            "@ <= $bound": 3,
            "$bound > @": 1,
            "@ + 1 < $bound": 1,
            "(int)($bound) - (int)@ > 0": 0.4,
            "!(@ >= $bound)": 0.3,
            "@ * @ < $bound": 0.3,
            "2 * @ < $bound": 0.4,
            "@ < $bound && @ < $bound": 0.8,
            "@ < $bound || @ < $digit": 0.3,
            "@ < $bound && ($condition)": 0.6,
        }
    )
    steps = {"@++": 16, "++@": 3, "@ += 1": 1, "@ = @ + 1": 1, "@ = 1 + @": 0.3}
    steps |= {"@ += $stride": 4, "@ -= -1": 0.2, "@ = 2 * @ + 1": 0.4, "@ += 1 + ($table & 1)": 0.3}
    return _Counting(scope("$integer_type"), "$start", test, scope.part.pick(steps))


def _to_equality(scope):
    start, test, step = scope.chance.choice(
        [
            ("0", "@ != $size", "@++"),
            ("0", "@ != 2 * $size", "@ += 2"),
            ("$size", "@ != 0", "@--"),
            ("$size", "@", "--@"),
            ("$digit", "@ - 6", "@++"),
        ]
    )
    return _Counting(scope("$integer_type"), start, test, step)


def _downward(scope):
    signed = scope.one_of("int", "int", "long", "short", "signed char")
    return scope.chance.choice(
        [
            _Counting(signed, "(int)($bound) - 1", "@ >= 0", "@--"),
            _Counting(signed, "$bound", "@ > (int)$first", scope.one_of("--@", "@ -= $stride")),
            _Counting(scope("$integer_type"), "$size", "@ > 0", "@--"),
            _Counting(scope("$integer_type"), "$size", "@-- > 0", ""),
            _Counting(scope("$integer_type"), "$size * 2", "@", scope.one_of("@ /= 2", "@ >>= 1")),
            _Counting("unsigned", "$size - 1", "@ < 9", "@--"),
        ]
    )


def _unusual(scope):
    return scope.chance.choice(
        [
            _Counting("unsigned char", "253", "@ != $digit", "@++", is_wide=True),
            _Counting("unsigned char", "0", "@ < 250", "@ += 50", is_wide=True),
            _Counting("signed char", "-120", "@ < 100", "@ += 40", "(@ + 120)", is_wide=True),
            _Counting("signed char", "124", "@ > 0", "@++", is_wide=True),
            _Counting("short", "-30000", "@ < 20000", "@ += 10000", "(@ / 10000 + 3)"),
            _Counting("int", "-$digit", "@ < (int)$size", "@++", "(@ + 3)"),
            _Counting("int", "-1", "++@ < (int)($bound)", ""),
            _Counting("int", "1", "@ <= $bound", scope.one_of("@ *= 2", "@ <<= 1", "@ += @")),
            _Counting(scope("$real_type"), "0", "@ < $bound", "@ += $half_step", "(int)@"),
            _Counting("_Bool", "0", "!@", "@ = 1"),
        ]
    )


rule("half_step").forms({"1": 1, "0.5": 1, "1.5": 1}, is_leaf=True)


def _by_pointer(scope):
    base = scope("$array")
    test = scope.chance.choice([f"@ < {base} + (int)($bound)", f"@ != {base} + $size"])
    return _Counting(f"{scope.part.element} *", base, test, "@++", f"(@ - {base})")


def _along_a_list(_):
    return _Counting("const struct link *", "&links[$digit]", "@", "@ = @->next", "@->number")


_COUNTINGS = {
    _upward: 30,
    _to_equality: 2,
    _downward: 4,
    _unusual: 2,
    _by_pointer: 1.2,
    _along_a_list: 0.3,
}
# What a header may do besides counting, by the loop's purpose.
_BUSY_HEADERS = {"work": 0.06, "fold": 0.04, "scene": 0.4}
_FORMS = {
    "work": {"for": 24, "while": 2, "do": 1.5, "endless": 0.7, "goto": 0.1},
    "scene": {"for": 8, "while": 4, "do": 5, "endless": 2, "goto": 0.4},
}


def _busy(scope, test, step):
    """In a header, `break` leaves the loop around this one under gcc."""
    leaving = "({ if ($condition) break; 1; })" if "break" in scope.jumps else "1"
    tests = [
        f"($effect), {test}",
        f"({test}) && (($effect), 1)",
        f"({test}) || (($effect), 0)",
        f"({test}) && ($sequenced_condition)",
        f"$test_call(!!({test}))",
        f"$test_call(!!({test}))",
        f"({{ $effect; {test}; }})",
        f"{leaving} && ({test})",
    ]
    if scope.maybe(0.75) or not step:
        return scope.chance.choice(tests), step
    return test, scope.chance.choice([f"{step}, $effect", f"({leaving}), {step}"])


def loop(scope, purpose):
    part = scope.part
    counting, name = part.pick(_COUNTINGS)(scope), part.local_name("i")
    form = part.pick(_FORMS.get(purpose, _FORMS["work"]))
    test, step = counting.test, counting.step
    if form == "do" and not step:
        form = "while"
    if scope.maybe(_BUSY_HEADERS[purpose]):
        test, step = _busy(scope, test, step)
    start, test, step, index = (
        scope(text.replace("@", name)) for text in (counting.start, test, step, counting.index)
    )
    is_outside = form != "for" or scope.maybe(0.5 if purpose == "scene" else 0.2)
    if is_outside:
        scope.declare(f"{counting.type} {name} = 0;")
    start = f"{name} = {start}" if is_outside else f"{counting.type} {name} = {start}"
    exit_label = part.local_name("out")
    body = _body(scope, counting, index, purpose, form, exit_label)
    text = _assemble(scope, form, start, test, step, body)
    if is_outside and index == name and not counting.is_wide and scope.maybe(0.7):
        scope.add("knob", Item(name, counting.type, is_writable=False))
        if scope.maybe(0.4):
            text += f"\nmix({name});" * (not scope.frames and not scope.is_helper)
    return text + f"\n{exit_label}:;" * (f"goto {exit_label};" in text)


def _body(scope, counting, index, purpose, form, exit_label):
    frame = Frame(index, index, counting.is_wide, purpose=purpose)
    frame.unrest = scope.chance.choice([0, 0.1, 0.3, 0.5])
    # Only in a `for` does `continue` reach the step.
    jumps = [f"goto {exit_label}", *["break"] * (form != "goto"), *["continue"] * (form == "for")]
    frames = [*scope.frames, frame]
    with scope.changed(frames=frames, jumps=tuple(jumps), is_repeated=True):
        if not frame.is_wide:
            with scope.changed(temporaries=[]):
                frame.home = scope("$nest_subscript" if frames[1:] else "$own_subscript")
        if frames[1:] and scope.maybe(0.5):
            frame.lanes += frames[-2].lanes
        # A header that has effects needs little of a body.
        return block(scope, purpose, 1 if scope.maybe(0.4) else None)


def _assemble(scope, form, start, test, step, body):
    if form == "for":
        return f"for ({start}; {test}; {step}) {{\n{body}\n}}"
    if form == "while":
        return f"{start};\nwhile ({test}) {{\n{body}\n{step};\n}}"
    if form == "do":
        if scope.maybe(0.3):
            return f"{start};\ndo {{\n{body}\n}} while (({step}), {test});"
        return f"{start};\ndo {{\n{body}\n{step};\n}} while ({test});"
    if form == "goto":
        again = scope.part.local_name("again")
        return f"{start};\n{again}: if ({test}) {{\n{body}\n{step};\ngoto {again};\n}}"
    head, leave = scope.one_of("for (;;)", "while (1)"), f"if (!({test})) break;"
    lines = [leave, body] if scope.maybe(0.6) else [body, leave]
    return "\n".join([f"{start};", f"{head} {{", *lines, f"{step};", "}"])


for _purpose in _BUSY_HEADERS:
    rule(f"{_purpose}_loop").add(1, is_leaf=True)(
        lambda scope, purpose=_purpose: loop(scope, purpose)
    )


@define("observed_fold_loop")
def _observed_fold_loop(scope):
    """A later loop could otherwise hide a wrong result."""
    text = loop(scope, "fold")
    recent = dict.fromkeys(item.text for item in scope.items["recent accumulator"][-2:])
    return "\n".join([text, *[f"mix_real({name});" for name in recent]])
