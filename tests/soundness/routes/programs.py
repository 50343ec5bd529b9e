"""A loop over two pointers, the code that makes them equal, and a caller that is not analysed."""

import random
from contextlib import contextmanager
from dataclasses import dataclass

from . import hops
from .source import DATA, Source, Type

PRELUDE = """\
#define _GNU_SOURCE
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
extern int zero, one;
void *unseen_block(size_t count, size_t size);
void report(double last);
"""
# Each is written only where it is called, as a copy of bytes makes the analysis wary of a file.
HELPERS = {
    "own_calloc": """\
static void *own_calloc(size_t count, size_t size) {
  void *block = calloc(count, size);
  if (!block) abort();
  return block;
}
""",
    "copy_bytes": """\
static void copy_bytes(void *to, const void *from, size_t size) {
  char *a = to;
  const char *b = from;
  while (size--) *a++ = *b++;
}
""",
}
_LOOP = "for (int i = 0; i < 7; i++) {to}[i + 1] = {start}[i] + 1;"
_BLOCK = "unseen_block(1, 4096)"


@dataclass(frozen=True)
class Route:
    """`text` has one `for` loop, and reports 7 only if that carries a dependence.

    `calls` is what the unseen caller does, and `unseen` has the functions that it needs.
    """

    number: int
    text: str
    unseen: str
    calls: str

    @property
    def source(self):
        helpers = [text for name, text in HELPERS.items() if name in self.text]
        return "".join(
            [PRELUDE, *helpers, self.text, f"/* Not visible:\n{self.unseen}{self.calls} */\n"]
        )


def generate(seed, number):
    """A route depends on nothing but its seed and number."""
    chance = random.Random(f"{seed}/{number}")
    source = Source(chance, number, hops=chance.randint(1, 4))
    calls = chance.choice(_SHAPES)(source)
    return Route(number, "\n".join([*source.top, ""]), "\n".join([*source.unseen, ""]), calls)


def _entry(source, name, first=()):
    """The header of a function that only the unseen caller calls."""
    parameters = [f"{type_.name} {each}" for type_, each in (*first, *source.given)]
    return f"void {name}({', '.join(parameters) or 'void'})"


def _call(source, name, first=()):
    arguments = [*first, *[_BLOCK] * len(source.given)]
    source.given.clear()
    return f"{name}({', '.join(arguments)});"


def _data(source, kinds):
    name, kind = source.name("d"), source.pick(*kinds)
    if kind == "parameter":
        source.given.append((DATA, name))
    elif kind == "global":
        source.top.append(f"{source.pick('', 'static ')}double {name}[8];")
    elif kind == "local":
        source.say(f"double {name}[8] = {{0}};")
    else:
        return source.local(DATA, f"{kind}(8, sizeof(double))")
    return name


def _meet(source, start, to):
    if source.is_chosen(0.3):
        name = source.name("kernel")
        with source.function(lambda: f"static void {name}(double *to, double *from)"):
            source.say(_LOOP.format(to="to", start="from"))
        source.say(f"{name}({to}, {start});")
    else:
        if source.is_chosen(0.5):
            start, to = source.local(DATA, start), source.local(DATA, to)
        source.say(_LOOP.format(to=to, start=start))
    source.say(f"report({to}[7]);")


def _in_one_call(source):
    name = source.name("run")
    with source.function(lambda: _entry(source, name)):
        kinds = ("parameter", "parameter", "global", "local", "calloc", "unseen_block")
        data = _data(source, kinds)
        # Some routes start from other data, so that `true` is right.
        other = _data(source, kinds) if source.is_chosen(0.25) else data
        pair = [hops.carry(source, other, DATA), hops.perhaps_carry(source, data, DATA)]
        source.chance.shuffle(pair)
        _meet(source, *pair)
    return _call(source, name)


def _in_each_iteration(source):
    """The route is in the loop's body, or in a function that it calls."""
    name, step = source.name("run"), source.name("step")

    def write(data):
        source.say(f"({hops.carry(source, data, DATA)})[i + 1] = {data}[i] + 1;")

    with source.function(lambda: _entry(source, name)):
        data = _data(source, ("parameter", "global", "local", "calloc"))
        source.say("for (int i = 0; i < 7; i++) {")
        source.is_in_loop = True
        if source.is_chosen(0.5):
            write(data)
        else:
            with source.function(lambda: f"static void {step}(double *data, int i)"):
                write("data")
            source.say(f"{step}({data}, i);")
        source.say(f"}} report({data}[7]);")
    return _call(source, name)


def _to_scalar(source):
    name = source.name("run")
    with source.function(lambda: _entry(source, name)):
        source.say(f"{source.pick('', 'static ')}double last = 0; double seen[7];")
        to = hops.carry(source, "&last", DATA)
        body = source.pick(
            f"seen[i] = last + 1; *{to} = i + 1;", f"seen[i] = *{to} + 1; last = i + 1;"
        )
        source.say(f"for (int i = 0; i < 7; i++) {{ {body} }}")
        source.say("report(seen[6]);")
    return _call(source, name)


def _between_rows(source):
    """Each row of a table has a block of its own, until one is given its neighbour's."""
    name, row = source.name("run"), DATA
    for _ in range(source.pick(0, 1, 2)):
        row = source.holder_of(row)
    with source.function(lambda: _entry(source, name)):
        rows = source.local(
            row.pointer, f"{source.pick('calloc', 'unseen_block')}(2, sizeof({row.name}))"
        )
        for at in range(2):
            hops.store(source, f"({rows} + {at})", row, source.local(DATA, "calloc(1, 8)"), DATA)
        if source.is_chosen(0.3):
            hops.copy(source, f"({rows} + 1)", rows, row)
        else:
            value = hops.perhaps_carry(source, hops.load(source, rows, row, DATA), DATA)
            hops.store(source, f"({rows} + 1)", row, source.local(DATA, value), DATA)
        source.hops_left = 0
        cell = f"*{hops.place_in(source, f'({rows} + i)', row, DATA)}"
        source.say(f"int i; for (i = 0; i < 2; i++) {cell} = {cell} * 6 + 1;")
        source.say(f"i = 1; report({cell});")
    return _call(source, name)


def _ordered(source):
    """Only a comparison or a difference shows that two parameters are one array."""
    name, parameters = source.name("run"), [(DATA, each) for each in ("p", "q", "end")]
    with source.function(lambda: _entry(source, name, parameters)):
        for pair in source.pick([("p", "q")], [("p", "end"), ("end", "q")]):
            one, other = [source.local(DATA, hops.perhaps_carry(source, x, DATA)) for x in pair]
            one = source.pick(one, one, f"(zero ? p : {one})", f"({one} + 1)", f"&{one}[one]")
            source.say(f"if (({one} {source.pick('<', '>=', '-')} {other}) == 99) return;")
        source.say(_LOOP.format(to="q", start="p"))
        source.say("report(q[7]);")
    return f"double *p = {_BLOCK}; {_call(source, name, ['p', 'p', 'p + 8'])}"


def _left_in_struct(source):
    """A pointer is left in two places, and the unseen caller then calls another function."""
    is_linked = source.is_chosen(0.25)
    # A pointer into `s` is noticed only in its own fields, so such a route keeps to them.
    is_inward = is_linked or source.is_chosen(0.2)
    # The second holds the address of the first, if they are linked.
    contents = [DATA, DATA.pointer if is_linked else DATA]
    fields = []
    for field in contents:
        for _ in range(source.pick(0, 0, 0, 1, 1, 2)):
            field = source.holder_of(field, may_point=not is_inward)
        fields.append((field, source.name("f")))
    state, shared = Type(source.name("S"), "struct"), source.name("g")
    members = " ".join(f"{field.name} {name};" for field, name in fields)
    source.top.append(f"typedef struct {{ {members} double own[8]; }} {state.name};")
    source.top.append(f"{source.pick('', 'static ')}{state.name} {shared};")
    owners = [source.pick("s", "s", "s", f"&{shared}") for _ in fields]
    owners = ["s", "s"] if is_inward and owners[0] == "s" else owners
    calls = [f"void *s = {_BLOCK};"]

    @contextmanager
    def step():
        name = source.name("set_up")
        with source.function(lambda: _entry(source, name, [(state.pointer, "s")])):
            yield
        calls.append(_call(source, name, ["s"]))

    def home(at):
        owner = hops.perhaps_carry(source, owners[at], state.pointer)
        return f"(&{owner}->{fields[at][1]})", fields[at][0]

    def fill(at, value):
        value = source.local(contents[at], hops.perhaps_carry(source, value, contents[at]))
        hops.store(source, *home(at), value, contents[at])

    def data():
        kinds = ("parameter", "global", "calloc", "own_calloc")
        return (
            "s->own"
            if is_inward and owners[0] == "s" and source.is_chosen(0.7)
            else _data(source, kinds)
        )

    if is_linked or source.is_chosen(0.4):
        with source.perhaps_unseen(), step():
            fill(0, data())
        with step():
            first = hops.place_in(source, *home(0), DATA)
            fill(1, f"&{first}" if is_linked else first)
    else:
        with step():
            value = data()
            fill(0, value)
            fill(1, value)
    with step():
        start, to = [hops.load(source, *home(at), contents[at]) for at in range(2)]
        _meet(source, start, f"(*{to})" if is_linked else to)
    return " ".join(calls)


_SHAPES = (
    _in_one_call,
    _in_each_iteration,
    _to_scalar,
    _between_rows,
    _ordered,
    *[_left_in_struct] * 4,
)
