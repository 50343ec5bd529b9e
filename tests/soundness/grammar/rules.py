"""Nonterminals. Each is a weighted choice among productions, which other modules add."""

import re
from dataclasses import dataclass

RULES = {}
# `$name` is a nonterminal. All the `$name#x` of a form with the same letter get the same text.
_HOLE = re.compile(r"\$([a-z_]+)(#[a-z])?")
# How much less likely a production that recurses is, for each time that its rule is open.
_DECAY = 0.25
_MOST_OPEN = 3
# And for each open rule of any kind past the first few, as long text is slow to analyse.
_CROWDING, _ROOM = 0.7, 3


@dataclass(frozen=True, eq=False)
class _Production:
    write: object
    weight: float
    is_leaf: bool


class Rule:
    def __init__(self, name):
        self.name, self.productions = name, []

    def add(self, weight, is_leaf=False):
        """For a function from a scope to text, or to None where it does not apply."""

        def register(write):
            self.productions.append(_Production(write, weight, is_leaf))
            return write

        return register

    def forms(self, weights, is_leaf=False):
        for form, weight in weights.items():
            self.add(weight, is_leaf)(lambda scope, form=form: expand(scope, form))

    def __call__(self, scope):
        part = scope.part
        depth = part.open_rules[self.name]
        decay = part.richness * _DECAY**depth if depth < _MOST_OPEN else 1e-6
        decay *= _CROWDING ** max(0, part.open_rules.total() - _ROOM)
        left = {
            production: weight * (1 if production.is_leaf else decay)
            for production, weight in zip(self.productions, self._weights(part), strict=True)
        }
        part.open_rules[self.name] += 1
        text = None
        while text is None:
            production = part.pick(left)
            del left[production]
            text = production.write(scope)
        part.open_rules[self.name] -= 1
        return text

    def _weights(self, part):
        """Each part has tastes of its own, so that rare constructs meet themselves and others."""
        if self.name not in part.tastes:
            factors = part.chance.choices((0.1, 1, 5), (4, 5, 1), k=len(self.productions))
            pairs = zip(self.productions, factors, strict=True)
            part.tastes[self.name] = [production.weight * factor for production, factor in pairs]
        return part.tastes[self.name]


def rule(name):
    return RULES.setdefault(name, Rule(name))


def define(name):
    """For a nonterminal with one production."""
    return rule(name).add(1, is_leaf=True)


def expand(scope, form):
    shared = {}

    def fill(hole):
        if hole[0] not in shared or not hole[2]:
            shared[hole[0]] = RULES[hole[1]](scope)
        return shared[hole[0]]

    return _HOLE.sub(fill, form)
