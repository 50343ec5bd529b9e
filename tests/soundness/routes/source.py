"""The text of one route, as it is written: its types, its functions and their statements."""

import inspect
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    """`inner` is what it points at, or the part of it that holds the pointer on its way."""

    name: str
    kind: str
    inner: "Type | None" = None
    member: str = ""
    # Another member of a struct, or one of the same type in a union.
    sibling: str = ""
    is_first: bool = False

    @property
    def pointer(self):
        return Type(f"{self.name} *", "pointer", self)


DOUBLE = Type("double", "number")
DATA = DOUBLE.pointer


class Source:
    def __init__(self, chance, number, hops):
        self.chance, self.number, self.hops_left = chance, number, hops
        self.top, self._bodies, self._names = [], [], 0
        self._is_in_use = defaultdict(lambda: self.is_chosen(0.3))
        # What the unseen caller hands to the function under test, as (type, name).
        self.given = []
        self.is_in_loop = False
        self.unseen = []

    def name(self, stem):
        self._names += 1
        return f"{stem}{self.number}_{self._names}"

    def pick(self, *choices):
        """One odd step makes the analysis wary of all, so each route keeps to a few of them."""
        line = inspect.currentframe().f_back.f_lineno
        kept = [each for at, each in enumerate(choices) if self._is_in_use[line, at]]
        return self.chance.choice(kept or choices[:1])

    def is_chosen(self, probability):
        return self.chance.random() < probability

    def say(self, statement):
        self._bodies[-1].append(f"  {statement}")

    def local(self, type_, value):
        name = self.name("v")
        self.say(f"{type_.name} {name} = {value};")
        return name

    @property
    def is_in_helper(self):
        return len(self._bodies) > 1

    @contextmanager
    def function(self, header):
        """`header` is called last, as the body may ask for parameters."""
        self._bodies.append([])
        yield
        self.top.append("\n".join([f"{header()} {{", *self._bodies.pop(), "}"]))

    @contextmanager
    def perhaps_unseen(self):
        start = len(self.top)
        yield
        if self.is_chosen(0.5):
            self.unseen += self.top[start:]
            del self.top[start:]

    def holder_of(self, inner, may_point=True):
        kind = self.pick("struct", "struct", "array", "union", *["pointer"] * may_point)
        name = self.name("T")
        if kind == "pointer":
            return inner.pointer
        if kind == "array":
            self.top.append(f"typedef {inner.name} {name}[3];")
            return Type(name, kind, inner)
        # Names recur now and then, as `data` and `next` do.
        member, sibling = [self.pick(self.name("m"), f"{stem}{self.number}_") for stem in "ab"]
        other = inner.name if kind == "union" else self.pick("long", "void *", inner.name)
        members = [f"{inner.name} {member};", f"{other} {sibling};"]
        is_first = kind == "union" or self.is_chosen(0.5)
        text = " ".join(members if is_first else members[::-1])
        if kind == "union":
            text += self.pick("", " long bits;", " void *any;")
        if self.is_chosen(0.1):
            text = f"{kind} {{ {text} }};"
        self.top.append(f"typedef {kind} {{ {text} }} {name};")
        twin = text.replace(f" {member};", " twin;").replace(f" {sibling};", " other;")
        self.top.append(f"typedef {kind} {{ {twin} }} {name}_twin;")
        return Type(name, kind, inner, member, sibling, is_first)
