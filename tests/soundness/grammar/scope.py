"""What the text under way may refer to. Objects are declared when they are first wanted."""

from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field

from .rules import expand
from .scalars import ELEMENTS

LENGTH = 320


@dataclass(frozen=True)
class Item:
    """An lvalue. A lasting one, and whatever it points to, outlives every call."""

    text: str
    type: str = "int"
    is_lasting: bool = False
    is_writable: bool = True
    has_address: bool = True


@dataclass
class Frame:
    """An enclosing loop. `home` is the subscript that most of its references share."""

    index: str
    home: str = ""
    # Whether the index may be too great for any subscript but itself.
    is_wide: bool = False
    # Forms of its references, with `@` for the subscript.
    lanes: list[str] = field(default_factory=list)
    # How often a reference strays from `home`.
    unrest: float = 0.3
    purpose: str = "work"


class PartState:
    """What the functions of one part share."""

    def __init__(self, chance, number):
        self.chance, self.number = chance, number
        self.element = self.pick(ELEMENTS)
        # Plain parts are more often parallel, and rich ones mix more.
        self.richness = chance.choice([0.4, 0.7, 1.2])
        self.tastes, self.open_rules = {}, Counter()
        self.headers, self.definitions = {}, []
        # Statements of the entry function, before and after it calls the kernel.
        self.setup, self.checksums = [], []
        self.items = defaultdict(list)
        # The knobs, pointers and tables that were made or set of late, in any function.
        self.changes = []
        self.helpers = defaultdict(list)
        self._names = Counter()

    def pick(self, weights):
        return self.chance.choices(list(weights), weights.values())[0]

    def local_name(self, stem):
        self._names[stem] += 1
        return f"{stem}{self._names[stem]}"

    def global_name(self, stem):
        return f"{self.local_name(stem)}_{self.number}"


class Scope:
    """One function."""

    def __init__(self, part, is_helper=False):
        self.part, self.chance, self.is_helper = part, part.chance, is_helper
        self.declarations, self.epilogue = [], []
        # Each with the form of its argument.
        self.parameters = {}
        self.items = defaultdict(list)
        self.sizes = ["n"] if is_helper else ["n", "n", "m"]
        self.frames, self.conditions = [], []
        # Values of the open blocks, which the next statements should use.
        self.temporaries = []
        self.restricted = []
        self.jumps = ()
        self.is_at_top = self.is_repeated = False

    def __call__(self, form):
        return expand(self, form)

    def one_of(self, *forms):
        return self(self.chance.choice(forms))

    def maybe(self, probability):
        return self.chance.random() < probability

    def need(self, header):
        self.part.headers[header] = None

    def known(self, kind, **wanted):
        items = self.part.items[kind] + self.items[kind]
        return [i for i in items if all(getattr(i, key) == v for key, v in wanted.items())]

    def find(self, kind, **wanted):
        """Mostly what was set last, so that state flows. None when it is time for a new one."""
        items = self.known(kind, **wanted)
        if not items or self.maybe(0.3 / len(items) ** 2):
            return None
        recent = [item for item in self.items[f"recent {kind}"][-2:] if item in items]
        return self.chance.choice(recent if recent and self.maybe(0.7) else items)

    def add(self, kind, item, is_global=False):
        (self.part if is_global else self).items[kind].append(item)
        return self.touch(kind, item)

    def touch(self, kind, item):
        self.items[f"recent {kind}"].append(item)
        if kind in ("knob", "pointer", "rows"):
            self.part.changes.append((kind, item))
        return item

    def declare(self, form):
        """At the top of the function, after whatever its initialiser declares."""
        with self.changed(frames=[], temporaries=[], restricted=[], conditions=[], is_at_top=True):
            text = self(form)
        self.declarations.append(text)

    def define(self, form):
        text = self(form)
        self.part.definitions.append(text)

    def observe(self, statement, is_global=False):
        if is_global:
            self.part.checksums.append(statement)
        elif not self.is_helper:
            self.epilogue.insert(0, statement)

    @contextmanager
    def changed(self, **values):
        before = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        yield
        vars(self).update(before)

    def function(self, head, body):
        return "\n".join([f"{head} {{", *self.declarations, body, "}"])
