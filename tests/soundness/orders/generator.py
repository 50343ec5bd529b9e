"""Random loops that lie close to the border between parallel and serial."""

import random
import re
from dataclasses import astuple

from . import indices, statements
from .case import Case, Context
from .storage import STORAGES


def generate(seed, number):
    """A case depends on nothing but these two, so it can be made again on its own."""
    return _Writer(random.Random(f"{seed}/{number}")).case(number)


class _Writer:
    def __init__(self, chance):
        self.chance = chance
        self.storage = chance.choice(STORAGES)
        self.subscripts = [chance.choice(indices.INJECTIVE_SUBSCRIPTS)]

    def case(self, number):
        chance = self.chance
        before, header = chance.choice(indices.HEADERS)
        context = self.storage.context + Context(before=before)
        advances = [self.expand(self.storage.advance)]
        if chance.random() < 0.2:
            second, advance, self.subscripts = chance.choice(indices.SECOND_INDICES)
            context += second + Context(after=chance.choice(["", "live += k;"]))
            advances.append(self.expand(advance))
        body = [self._statement() for _ in range(chance.choice([0, 1, 1, 2]))]
        if not body or chance.random() < 0.4:
            statement, needed = chance.choice(chance.choice(statements.THEMES))
            context += needed
            body.insert(chance.randint(0, len(body)), self.expand(statement))
        parts = [self.expand(part) if isinstance(part, str) else part for part in astuple(context)]
        return Case(number, "\n".join(filter(None, advances + body)), header, Context(*parts))

    def _statement(self):
        statement = self.chance.choice(statements.PLAIN)
        if self.chance.random() < 0.8:
            return self.expand(statement)
        outer = self.subscripts
        header, inner = self.chance.choice(indices.INNER_LOOPS)
        self.subscripts = self.chance.sample(inner, self.chance.choice([1, 1, 2]))
        nest = self.expand(f"{header} {{ {statement} }}")
        self.subscripts = outer
        return nest

    def expand(self, template):
        return re.sub(r"\$(\w+)", lambda hole: self.expand(self._fill(hole[1])), template)

    def _fill(self, hole):
        if hole == "index":
            return self._subscript()
        choices = {
            "place": [place.replace("#", "($index)") for place in self.storage.places],
            "value": statements.VALUES,
            "condition": statements.CONDITIONS,
            "input": ["input@[i]", "input@[i + 1]"],
            "pointer": ["a@", "b@", "(a@ + $small)"],
            "small": "001123",
        }
        return self.chance.choice(choices[hole])

    def _subscript(self):
        """Most references of a loop share a subscript, or nearly every loop would be serial."""
        pools = [self.subscripts, indices.INJECTIVE_SUBSCRIPTS, indices.OTHER_SUBSCRIPTS]
        return self.chance.choice(self.chance.choices(pools, weights=[8, 1, 1])[0])
