"""One function under test: its numbers and arrays, how they reach it, and the calls of it."""

from dataclasses import dataclass

from ..layout import indented
from ..program import Part

_SIGNED = ("int",) * 8 + ("long", "long", "short", "signed char")
_UNSIGNED = ("unsigned", "unsigned", "size_t", "unsigned short", "unsigned char")
_ROUTES = (
    *["parameter"] * 12,
    *["member", "field", "global", "pointee", "copy", "moved", "shadowed"],
    *["guarded", "chosen", "derived", "repeated"],
)
_ELEMENTS = ("double", "double", "double", "float", "float", "int", "long", "unsigned char")
_BLOCK, _MIDDLE = 640, 256
_MOST_STEPS = 13


@dataclass(frozen=True)
class Number:
    type: str
    values: tuple[int, ...]
    # Whether the edge of a condition lies among its values, so that all are tried in turn.
    is_swept: bool


class Kernel:
    """`trial` takes every number, sets up the arguments and calls the kernel."""

    def __init__(self, chance, number):
        self.chance, self.suffix = chance, f"_{number}"
        self.numbers, self.parameters = {}, {}
        self.definitions, self.opening, self.setup, self.cleanup = [], [], [], []
        self.blocks, self.members, self.results = [], [], []
        self.element = self.pick(*_ELEMENTS)
        self.is_unsigned = self.maybe(0.12)
        self.route = self.pick(*[None] * 4, "member", "global", "parameter", "parameter")

    def pick(self, *choices):
        return self.chance.choice(choices)

    def maybe(self, probability=0.5):
        return self.chance.random() < probability

    def size(self, name, low=2, high=4):
        """Mostly enough for two iterations, and now and then too few."""
        return self.number(name, [*range(low, high + 1)] * 8 + [0, 1], is_swept=False)

    def knob(self, name, low, high):
        return self.number(name, range(max(low, 0) if self.is_unsigned else low, high + 1))

    def number(self, name, values, is_swept=True, type_=None, route=None):
        """The C that has its value in the kernel."""
        type_ = type_ or self.pick(*(_UNSIGNED if self.is_unsigned else _SIGNED))
        self.numbers[name] = Number(type_, tuple(values), is_swept)
        route = route or self.route or self.pick(*_ROUTES)
        return self._passed(type_, name, name, route)

    def hidden(self, name, values):
        """A number that only `trial` sees."""
        self.numbers[name] = Number("int", tuple(values), is_swept=True)
        return name

    def _passed(self, type_, name, value, route):
        if route in ("member", "field"):
            self.members.append((f"{type_} {name};", f".{name} = {value}"))
            return f"s->{name}" if route == "member" else f"s[0].{name}"
        if route == "global":
            self.definitions.append(f"{self.pick('static ', '')}{type_} {name}{self.suffix};")
            self.setup.append(f"{name}{self.suffix} = {value};")
            return name + self.suffix
        if route == "pointee":
            self.parameters[f"const {type_} *{name}"] = f"&{value}"
            return self.pick(f"{name}[0]", f"(*{name})")
        self.parameters[f"{type_} {name}"] = f"{value} - 1" if route == "moved" else value
        if route == "moved":
            self.opening.append(self.pick(f"{name}++;", f"{name} += 1;"))
        elif route == "guarded":
            self.opening.append(f"if ({name} {self.pick('<', '==', '<=')} 1) return;")
        elif route == "chosen":
            test = f"{name} {self.pick('<', '>', '==')} 3"
            self.opening.append(f"{name} = {test} ? {self.pick(2, 3)} : {name};")
        elif route == "derived":
            ways = (f"{name} / 2 + 1", f"{name} % 4", f"{name} & 6", f"({name} + 1) >> 1")
            return f"({self.pick(*ways)})"
        elif route == "repeated":
            self.opening += [f"for (int t_{name} = 0; t_{name} < 2; t_{name}++)", "{"]
            return f"({name} + t_{name})"
        elif route == "copy":
            self.opening += [f"{type_} old_{name} = {name};", f"{name} = {self.pick(0, 99)};"]
            return f"old_{name}"
        elif route == "shadowed":
            hides = self.pick(f"int {name} = 99;", f"enum {{ {name} = 99 }};")
            self.opening += [f"{type_} outer_{name} = {name};", "{", hides]
            return f"outer_{name}"
        return name

    def block(self, name, element=None):
        """The middle of some new memory, as `trial` spells it."""
        self.blocks.append(block := f"block_{name}{self.suffix}")
        self.definitions.append(f"static {element or self.element} {block}[{_BLOCK}];")
        return f"{block} + {_MIDDLE}"

    def pointer(self, name, value, element=None):
        route = self.route if self.route in ("member", "global") and self.maybe() else "parameter"
        return self._passed(f"{element or self.element} *", name, value, route)

    def array(self, name, element=None):
        return self.pointer(name, self.block(name, element), element)

    def data(self, name, rows, element="int"):
        """An array that is each of these rows in turn."""
        width = max(map(len, rows))
        listed = ", ".join("{" + ", ".join(map(str, row)) + "}" for row in rows)
        self.definitions.append(f"static {element} {name}s{self.suffix}[][{width}] = {{{listed}}};")
        row = self.hidden(f"which_{name}", range(len(rows)))
        return self.pointer(name, f"{name}s{self.suffix}[{row}]", f"const {element}")

    def local(self, type_, name, value):
        """A variable whose last value is part of the output."""
        if name not in self.results:
            self.opening.append(f"{type_} {name} = {value};")
            self.results.append(name)
        return name

    def part(self, body):
        suffix, parameters, setup = self.suffix, dict(self.parameters), list(self.setup)
        definitions = list(self.definitions)
        if self.members:
            fields, values = zip(*self.members, strict=True)
            definitions.insert(0, f"struct shape{suffix} {{ {' '.join(fields)} }};")
            setup.append(f"struct shape{suffix} shape = {{{', '.join(values)}}};")
            parameters[f"struct shape{suffix} *s"] = "&shape"
        numbers = ", ".join(f"{number.type} {name}" for name, number in self.numbers.items())
        lines = [
            *definitions,
            f"{self.pick('static ', '')}void kernel{suffix}({', '.join(parameters) or 'void'}) {{",
            *self.opening,
            body,
            *[f"mix((long){name});" for name in self.results],
            *["}"] * (1 + self.opening.count("{")),
            f"static void trial{suffix}({numbers}) {{",
            *setup,
            f"kernel{suffix}({', '.join(parameters.values())});",
            *self.cleanup,
            "}",
            f"static void run{suffix}(void) {{",
            *[f"trial{suffix}({', '.join(map(str, values))});" for values in self._trials()],
            *[f"fold({block}, sizeof {block});" for block in self.blocks],
            "show();",
            "}",
        ]
        return Part(indented("\n".join(lines)), f"run{suffix}")

    def _trials(self):
        """One number goes through its values while the others stand still, so no edge is missed."""
        swept = [name for name, number in self.numbers.items() if number.is_swept]
        self.chance.shuffle(swept)
        trials = []
        for name in (swept * 2)[: max(2, min(len(swept), 3))] or [None] * 4:
            fixed = {other: self.pick(*number.values) for other, number in self.numbers.items()}
            values = self.numbers[name].values if name else [None]
            first = self.chance.randint(0, max(0, len(values) - _MOST_STEPS))
            for value in values[first : first + _MOST_STEPS]:
                trials.append(tuple(value if key == name else own for key, own in fixed.items()))
        return dict.fromkeys(trials)
