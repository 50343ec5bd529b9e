"""Kernels that need no condition, each with near misses that must not be called parallel."""

from .pieces import nest, plain

_LENGTH = 16


def _values(k):
    return k.data("x", [k.chance.choices(range(-3, 4), k=_LENGTH) for _ in range(3)])


def own_memory(k):
    n, a = k.size("n", 3, 4), k.array("a")
    made = k.pick("malloc(2 * sizeof *t)", "calloc(2, sizeof *t)")
    use = f"t[0] = i; t[1] = t[0] + 1;\n{a}[i] = t[1];"
    k.opening.append(f"{k.element} *kept = calloc(2, sizeof *kept);")
    body = k.pick(
        *[f"{k.element} *t = {made};\n{use}\nfree(t);"] * 3,
        f"{k.element} *t = i % 2 ? kept : {made};\n{use}\nif (t != kept) free(t);",
        f"{k.element} *t = {made};\n{use}\n{a}[i] += kept[0];\nfree(kept);\nkept = t;",
        f"{a}[i] = i < 2 ? kept[0] : 1;\nif (i == 2) free(kept);",
    )
    return nest(plain("i", n), body)


def sorting(k):
    k.element, name = "int", f"order{k.suffix}"
    n, x, a = k.size("n", 2, 4), _values(k), k.array("a")
    extra = k.pick("", "", "", f"calls{k.suffix}++;")
    head = f"static int {name}(const void *one, const void *other)"
    compare = f"{extra}\nreturn *(const int *)one - *(const int *)other;"
    k.definitions += [f"static int calls{k.suffix};", nest(head, compare)]
    window = f"int w[3] = {{{x}[i], {x}[i + 1], {x}[i + 2]}};"
    width = k.pick("3", "4", None) or k.knob("width", 0, 5)
    body = k.pick(
        f"{window}\nqsort(w, 3, sizeof *w, {name});\n{a}[i] = w[1];",
        f"{a}[3 * i] = {x}[i];\nqsort({a} + 3 * i, {width}, sizeof(int), {name});",
        f"{a}[i] = !bsearch({x} + i, {k.pick(x, a)}, 4, sizeof(int), {name});",
    )
    return nest(plain("i", n), body)


def printing(k):
    k.element = "char"
    n, a = k.size("n", 2, 4), k.array("a")
    ld, room = k.pick("4", None) or k.knob("ld", 0, 6), k.pick(4, 4, 5)
    what = k.pick(
        '"%d", 1111 * i', '"%d%s", i, "abc"', f'"%.2s!", {a} + 40 + i', f'"%.1s", {a} - 1'
    )
    call = k.pick(*[f"snprintf({a} + i * {ld}, {room}, "] * 3, f"sprintf({a} + i * {ld}, ")
    return nest(plain("i", n), f"{call}{what});")


def flags(k):
    n, x, a = k.size("n", 4, 7), _values(k), k.array("a")
    flag = k.pick(k.local("int", "found", 0), "found", f"{a}[-1]")
    miss = k.pick(
        *[""] * 4,
        f"else if ({x}[i] > 1) {flag} = {k.pick(1, 2)};",
        f"{a}[i] = {flag};",
        f"if ({flag}) {a}[i] = 1;",
        f"else {flag} = 0;",
    )
    return nest(plain("i", n), f"if ({x}[i] < 0) {flag} = {k.pick(1, 1, 1, 'i')};\n{miss}")


def positions(k):
    n, x, a = k.size("n", 4, 7), _values(k), k.array("a")
    best, at = k.local(k.pick("int", "double"), "best", 0), k.local("int", "at", 0)
    relation = k.pick(">", ">=", "<", "<=")
    steps = [f"{best} = {x}[i];", f"{at} = {k.pick('i', 'i', 'i', '2 * i', 'at + 1', 'best')};"]
    k.chance.shuffle(steps)
    body = k.pick(
        *[nest(f"if ({x}[i] {relation} {best})", "\n".join(steps))] * 3,
        f"if ({x}[i] {relation} {x}[{at}]{k.pick('', '', ' + 1')}) {at} = i;",
    )
    miss = k.pick(*[""] * 5, f"{a}[i] = {at};", f"{a}[i] = {best};", f"if (i == 2) {at} = 0;")
    return nest(plain("i", n), f"{body}\n{miss}")


def temporaries(k):
    n, x, a = k.size("n", 4, 7), _values(k), k.array("a")
    total, type_ = k.local("long", "sum", 1), k.pick("long", "long", "long", "_Bool", "int")
    value = k.pick(f"sum + {x}[i]", f"{x}[i] * sum", f"sum ^ {x}[i]", f"{x}[i] - sum")
    miss = k.pick("", "", "", f"{a}[i] = next > 0;", f"if (next > 2) {a}[i] = 1;")
    return nest(plain("i", n), f"{type_} next = {value};\n{total} = next;\n{miss}")


def carved_rows(k):
    m, n, a = k.size("m", 3, 4), k.size("n", 2, 3), k.array("a")
    ld = k.pick(n, n, f"({n} + 1)", None) or k.knob("ld", 0, 5)
    k.opening.append(f"{k.element} *rows[8];")
    start = k.pick(*[f"i * {ld}"] * 4, f"i / 2 * {ld}")
    carve = nest(plain("i", m), f"rows[i] = {a} + {start};")
    spoil = k.pick("", "", "", "rows[1] = rows[0];", f"if ({m} > 1) rows[0]++;")
    inner = f"for (int j = 0; j {k.pick('<', '<', '<', '<=')} {n}; j++)"
    return f"{carve}\n{spoil}\n" + nest(plain("i", m), inner, "rows[i][j] = i + j;")


FAMILIES = dict.fromkeys(
    [own_memory, sorting, printing, flags, positions, temporaries, carved_rows], 1.2
)
