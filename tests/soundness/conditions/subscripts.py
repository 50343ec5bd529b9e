"""Kernels whose condition is C: leading dimensions, strides, offsets, wrapping and slices."""

from .pieces import beside, header, nest, plain, plus, store


def leading_dimension(k):
    m, n, ld, a = k.size("m"), k.size("n"), k.knob("ld", -4, 8), k.array("a")
    columns = [*["j"] * 5, f"({n} - j)", "2 * j", "j / 2"] + ["-j"] * (not k.is_unsigned)
    row = k.pick(*[f"i * {ld}"] * 4, f"{ld} * (i + 1)", f"i * ({ld} + 1)", f"2 * i * {ld}")
    at = f"{row} + {k.pick(*columns)}"
    if k.maybe(0.2):
        at = f"{k.knob('off', -2, 2)} + {at}"
    outer, inner = header(k, "i", m), header(k, "j", k.pick(n, n, n, n, "i", f"({n} + i)"))
    source = f"{a}[{plus(k, at, 0, 1, -1, 2)}]" if k.maybe(0.3) else None
    body = store(k, f"{a}[{plus(k, at)}]", source, "i + j")
    if k.maybe(0.15):
        body += "\n" + store(k, f"{a}[{plus(k, at, 1, -1, 2)}]")
    return nest(outer, beside(k) + nest(inner, body))


def by_columns(k):
    m, n, ld, a = k.size("m"), k.size("n"), k.knob("ld", -4, 8), k.array("a")
    body = store(k, f"{a}[{plus(k, f'j * {ld} + i')}]", value="i + j")
    return nest(header(k, "i", n), beside(k) + nest(header(k, "j", k.pick(m, m, "i")), body))


def two_strides(k):
    m, n, a = k.size("m", 2, 3), k.size("n", 2, 3), k.array("a")
    at = f"i * {k.knob('rs', -4, 8)} + j * {k.knob('cs', -3, 5)}"
    return nest(header(k, "i", m), beside(k) + nest(header(k, "j", n), store(k, f"{a}[{at}]")))


def planes(k):
    depth, m, n = (k.size(name, 2, 3) for name in ("l", "m", "n"))
    row, a = k.knob("row", 0, 5), k.array("a")
    if k.maybe():
        at = f"i * {k.knob('plane', 1, 13)} + j * {row} + h"
    else:
        at = f"(i * {k.knob('rows', 0, 5)} + j) * {row} + h"
    loops = [plain("i", depth), header(k, "j", m), plain("h", n)]
    if k.maybe(0.3):
        k.chance.shuffle(loops)
    return nest(*loops, store(k, f"{a}[{plus(k, at)}]", value="i + j + h"))


def row_pointer(k):
    m, n, ld, a = k.size("m"), k.size("n"), k.knob("ld", -4, 8), k.array("a")
    start = f"{a} + i * {ld}"
    match k.pick("pointer", "callee", "callee", "memset", "memmove", "stepping"):
        case "pointer":
            inner = nest(header(k, "j", n), store(k, f"row[{plus(k, 'j')}]"))
            body = f"{k.element} *row = {start};\n{inner}"
        case "callee":
            head = f"static void line{k.suffix}({k.element} *row, int count, int i)"
            loop = nest(plain("j", "count"), store(k, f"row[{plus(k, 'j')}]"))
            k.definitions.append(nest(head, loop))
            body = f"line{k.suffix}({start}, {plus(k, n, 0, 0, 1)}, i);"
        case "memset":
            body = f"memset({start}, i + 1, {n} * sizeof *{a});"
        case "memmove":
            body = f"{a}[i * {ld}] = i;\nmemmove({start} + 1, {start}, {n} * sizeof *{a});"
        case _:
            k.opening.append(f"{k.element} *row = {a};")
            body = nest(header(k, "j", n), store(k, "row[j]")) + f"\nrow += {ld};"
    return nest(header(k, "i", m), beside(k) + body)


def stride(k):
    n, inc, a = k.size("n", 2, 5), k.knob("inc", -4, 4), k.array("a")
    at = k.pick(*[f"i * {inc}"] * 4, f"({n} - i) * {inc}", f"i * ({inc} + 1)", "at", "2 * at")
    step = ""
    if at.endswith("at"):
        first = "0" if k.is_unsigned else k.pick("0", f"{inc} < 0 ? (1 - {n}) * {inc} : 0")
        k.opening.append(f"int at = {first};")
        step = f"\nat += {inc};"
    source = k.pick(None, None, None, f"{a}[{plus(k, at, 1, -1, 2)}]", f"{a}[{plus(k, 'i')}]")
    body = store(k, f"{a}[{plus(k, at)}]", source)
    if k.maybe(0.25):
        body += "\n" + store(k, f"{a}[{plus(k, at, 1, 2, -1)}]")
    return nest(header(k, "i", n), beside(k) + body + step)


def offset(k):
    n, gap, a = k.size("n", 2, 5), k.knob("gap", -6, 6), k.array("a")
    own = k.pick("i", "i", "i", "2 * i", "i + 1")
    other = k.pick(*[f"{own} + {gap}"] * 4, gap, f"i + 2 * {gap}", f"i + {gap} + {n}")
    if not k.is_unsigned and k.maybe(0.3):
        other = k.pick(f"{own} - {gap}", f"{gap} - i", f"i + {gap} / 2", f"i + {gap} % 4")
    if k.maybe(0.2):
        own = f"{own} + {k.knob('start', -3, 3)}"
    ends = [f"{a}[{own}]", f"{a}[{other}]"]
    k.chance.shuffle(ends)
    body = store(k, *ends) if k.maybe(0.8) else "\n".join(store(k, end) for end in ends)
    return nest(header(k, "i", n), beside(k) + body)


def windows(k):
    """A range with a start of its own, beside another."""
    low, high, a = k.knob("low", -3, 4), k.knob("high", 0, 8), k.array("a")
    pivot = k.knob("pivot", -4, 8)
    body = store(k, f"{a}[i]", f"{a}[{k.pick(pivot, f'{pivot} + i', f'{pivot} + i / 2')}]")
    return nest(f"for (int i = {low}; i {k.pick('<', '<=')} {high}; i++)", beside(k) + body)


def wrapping(k):
    """Steps so long that a 32-bit subscript comes round within a few iterations."""
    k.is_unsigned, k.element = True, "unsigned char"
    m, n = k.number("m", range(2, 7), False, "unsigned"), k.number("n", (2, 3), False, "unsigned")
    steps = [0, 1, 2, 3, *[2**32 // d + e for d in (2, 4) for e in (-1, 0, 1)], 2**32 - 1]
    ld = k.number("ld", steps, type_="unsigned")
    k.setup.append("unsigned char *vast = MAP_VAST();")
    k.cleanup += ["mix(vast[0] + 256 * vast[1]);", "munmap(vast, VAST);"]
    a, outer = k.pointer("a", "vast"), f"for (unsigned i = 0; i < {m}; i++)"
    if k.maybe(0.4):
        at = k.pick(f"i * {ld}", f"i * {ld} + 1", f"i + {ld}", f"2 * i * {ld}")
        return nest(outer, store(k, f"{a}[{at}]", k.pick(None, None, f"{a}[i]")))
    inner = f"for (unsigned j = 0; j < {n}; j++)"
    return nest(outer, inner, store(k, f"{a}[{plus(k, f'i * {ld} + j')}]"))


def narrow(k):
    n, a = k.size("n", 3, 5), k.array("a")
    ld = k.number("ld", (0, 1, 2, 3, 63, 64, 65, 127, 128, 129, 255, 256), type_="int")
    type_ = k.pick("unsigned char", "signed char")
    if k.maybe():
        return nest(plain("i", n), store(k, f"{a}[({type_})(i * {ld})]"))
    inner = nest(plain("j", 2), store(k, f"{a}[i * ({type_}){ld} / 4 + j]"))
    return nest(plain("i", n), inner)


def slices(k):
    n, block = k.size("n", 2, 4), k.block("a")
    out = k.pointer("out", block)
    other = k.pick(*[k.element] * 4, "unsigned char")
    reach = 6 if other == k.element else 36
    gap = k.hidden("gap", range(-reach, reach + 1, 1 if reach == 6 else 6))
    source = k.pointer("in", f"({other} *)({block}) + {gap}", other)
    at = k.pick(*["i"] * 5, "2 * i", "j", "strided")
    loops = [header(k, "i", n)]
    if at == "strided":
        at = f"i * {k.knob('inc', -2, 2)}"
    elif at == "j":
        width = k.size("m", 2, 2)
        at, loops = f"i * {width} + j", [*loops, plain("j", width)]
    reads = [at] * 4 + [plus(k, at, 1, -1), "0", "i / 2", f"{n} - i" if not k.is_unsigned else at]
    read = f"{source}[{k.pick(*reads)}]"
    if k.maybe(0.2):
        read = f"({read} / 2 + {source}[{plus(k, at, 1, -1)}] / 2)"
    elif k.maybe(0.15):
        third = k.pointer("more", f"{block} + {k.hidden('far', range(-6, 7))}")
        read = f"({read} / 2 + {third}[{at}] / 2)"
    body = store(k, f"{out}[{plus(k, at, 0, 0, 0, 0, 1)}]", read)
    if k.maybe(0.15) and other == k.element:
        body += "\n" + store(k, f"{source}[{at}]")
    return nest(loops[0], beside(k) + nest(*loops[1:], body))


def own_bound(k):
    """The stores may reach the very number that ends the loop."""
    k.element = k.pick("int", "long", "unsigned char")
    block = k.block("a")
    k.setup.append(f"({block})[0] = 4;")
    count = k.pointer("count", block)
    out = k.pointer("out", f"{block} + {k.hidden('gap', range(-6, 4))}")
    return nest(plain("i", f"*{count}"), f"{out}[i] = {k.pick(1, 2, 3)};")


def accumulating(k):
    """The loop's result lies in the array that it reads."""
    k.element = k.pick("long", "double")
    n, block = k.size("n", 2, 4), k.block("a")
    source = k.pointer("in", block)
    total = k.pointer("total", f"{block} + {k.hidden('gap', range(-2, 7))}")
    k.setup.append(f"({block})[0] = ({block})[1] = ({block})[2] = ({block})[3] = 1;")
    return nest(plain("i", n), beside(k) + f"*{total} += {source}[i];")


FAMILIES = {
    leading_dimension: 12,
    by_columns: 4,
    two_strides: 3,
    planes: 3,
    row_pointer: 7,
    stride: 14,
    offset: 12,
    windows: 3,
    wrapping: 3,
    narrow: 1,
    slices: 14,
    own_bound: 1,
    accumulating: 2,
}
