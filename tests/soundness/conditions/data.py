"""Kernels whose condition is a sentence about their data."""

from .pieces import beside, header, nest, plain, plus, store

_LENGTH = 12


def _spoilt(row, change):
    """The row, and copies of it with one early element changed."""
    rows = [row]
    for at in range(1, 5):
        rows.append([*row[:at], change(row, at), *row[at + 1 :]])
    return rows


def _indices(k, name="at"):
    row = k.chance.sample(range(_LENGTH), _LENGTH)
    rows = _spoilt(row, lambda row, at: row[k.chance.randrange(at)])
    element = k.pick("int", "int", "long", "unsigned char", "unsigned")
    return k.data(name, [*rows, range(_LENGTH)], element)


def scatter(k):
    n, at, a = k.size("n", 3, 4), _indices(k), k.array("a")
    index = f"{at}[{k.pick(*['i'] * 8, 'i + 1', 'i / 2', 'i % 3')}]"
    opening = ""
    if k.maybe(0.25):
        opening, index = f"int to = {index};\n", "to"
    index = k.pick(*[index] * 6, f"2 * {index}", f"{index} / 2", f"{index} + i", f"{index} % 4")
    near = [f"{a}[{index}]", f"{a}[{index} + 1]", f"{a}[{at}[i + 1]]", f"{a}[i]"]
    body = store(k, f"{a}[{plus(k, index, 0, 0, 1)}]", k.pick(*[None] * 8, *near))
    return nest(header(k, "i", n), beside(k) + opening + body)


def scatter_rows(k):
    n, width, at, a = k.size("n", 3, 4), k.size("w", 2, 3), _indices(k), k.array("a")
    ld = k.pick(width, None) or k.knob("ld", 0, 5)
    inner = nest(header(k, "j", width), store(k, f"{a}[{at}[i] * {ld} + j]"))
    return nest(plain("i", n), beside(k) + inner)


def sparse_rows(k):
    starts = sorted(k.chance.choices(range(14), k=_LENGTH))
    rows = _spoilt(starts, lambda row, at: max(0, row[at - 1] - k.pick(1, 2)))
    rows.append([0, 3, 1, 4, 2, 6, *starts[6:]])
    n, row, a = k.size("n", 3, 4), k.data("row", rows, k.pick("int", "long")), k.array("a")
    first, end = k.pick(*[("i", "i + 1")] * 7, ("i", "i + 2"), ("i + 1", "i + 2"))
    opening, first, end = "", f"{row}[{first}]", f"{row}[{end}]"
    if k.maybe(0.3):
        opening, first, end = f"int first = {first}, end = {end};\n", "first", "end"
    inner, at = k.pick(
        *[(f"for (int j = {first}; j < {end}; j++)", "j")] * 5,
        (f"for (int j = {first}; j <= {end}; j++)", "j"),
        (f"for (int j = {end} - 1; j >= {first}; j--)", "j"),
        (f"for (int j = 0; j < {end} - {first}; j++)", f"{first} + j"),
    )
    source = k.pick(*[None] * 6, f"{a}[{at} + 1]", f"{a}[{first}]")
    body = nest(inner, store(k, f"{a}[{k.pick(at, at, at, f'2 * ({at})')}]", source))
    return nest(header(k, "i", n), beside(k) + opening + body)


def fill_counts(k):
    rows = _spoilt(k.chance.choices(range(5), k=_LENGTH), lambda _, at: 3 + at % 4)
    n, fill, a = k.size("n", 3, 4), k.data("fill", rows), k.array("a")
    room = k.pick("4", "5", None, None) or k.knob("room", 1, 7)
    count = f"{fill}[i]"
    match k.pick("from 0", "from 0", "from the slot", "one", "from the end"):
        case "from 0":
            body = nest(header(k, "j", count), store(k, f"{a}[{plus(k, f'i * {room} + j')}]"))
        case "from the slot":
            inner = f"for (int j = i * {room}; j < i * {room} + {count}; j++)"
            body = nest(inner, store(k, f"{a}[j]"))
        case "one":
            body = store(k, f"{a}[i * {room} + {plus(k, count)}]")
        case _:
            body = nest(plain("j", count), store(k, f"{a}[(i + 2) * {room} - j]"))
    return nest(plain("i", n), beside(k) + body)


def shared_rows(k):
    m, n, block = k.size("m", 3, 4), k.size("n", 2, 3), k.block("a")
    gap = k.hidden("gap", range(-4, 6))
    starts = ", ".join(f"{block} + {at} * {gap}" for at in range(10))
    k.setup.append(f"{k.element} *table[] = {{{starts}}};")
    rows = k.pointer("rows", "table", f"{k.element} *")
    row = f"{rows}[{k.pick(*['i'] * 6, 'i + 1', 'i / 2')}]"
    opening = ""
    if k.maybe(0.3):
        opening, row = f"{k.element} *row = {row};\n", "row"
    source = k.pick(*[None] * 5, f"{row}[j + 1]", f"{rows}[i + 1][j]", f"{rows}[0][j]")
    inner = nest(header(k, "j", n), store(k, f"{row}[j]", source))
    return nest(header(k, "i", m), beside(k) + opening + inner)


def freed_rows(k):
    k.setup.append(f"{k.element} *table[] = {{{', '.join(['calloc(2, 8)'] * 5)}}};")
    n, rows, a = k.size("n", 3, 4), k.pointer("rows", "table", f"{k.element} *"), k.array("a")
    used = k.pick("", "", f"{a}[i] = {rows}[i][0];\n", f"{a}[i] = {rows}[i + 1][0];\n")
    return nest(plain("i", n), f"{used}free({rows}[i]);")


def gather(k):
    """A subscript from data leaves no stretch to write in C."""
    n, at, block = k.size("n", 3, 4), _indices(k), k.block("a")
    out = k.pointer("out", block)
    source = k.pointer("in", f"{block} + {k.hidden('gap', range(-14, 8, 2))}")
    return nest(plain("i", n), beside(k) + store(k, f"{out}[i]", f"{source}[{at}[i]]"))


def checked(k):
    n, at, a = k.size("n", 2, 4), _indices(k), k.array("a")
    name = f"check{k.suffix}"
    k.definitions.append(nest(f"static void {name}(long value)", "assert(value < 50);"))
    check = k.pick(
        f"assert({at}[i] < 50);",
        f"if ({at}[i] > 50) abort();",
        f'if ({at}[i] > 50) {{ fputs("far", stderr); exit(2); }}',
        f"{name}({at}[i]);",
        f'if ({at}[i] > 50) die("far"); else if ({at}[i] == 3) break;',
        f'if ({at}[i] > 50) die("far"); else if ({at}[i] == 3) continue;',
    )
    body = store(k, f"{a}[i]", k.pick(None, None, None, f"{a}[i + 1]"))
    return nest(header(k, "i", n), f"{beside(k)}{check}\n{body}")


def library_errors(k):
    k.element = "double"
    rows = _spoilt([1, 2, 3, 4, 5, 6], lambda _, at: 1000)
    n, x, a = k.size("n", 3, 4), k.data("x", rows, "double"), k.array("a")
    loop = nest(plain("i", n), f"{a}[i] = exp({x}[i]){k.pick('', '', ' + errno')};")
    return f"errno = 0;\n{loop}\nmix(errno);"


FAMILIES = {
    scatter: 10,
    scatter_rows: 3,
    sparse_rows: 6,
    fill_counts: 6,
    shared_rows: 4,
    freed_rows: 1,
    gather: 2,
    checked: 3,
    library_errors: 0.3,
}
