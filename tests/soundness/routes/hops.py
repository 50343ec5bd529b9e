"""Ways to get a value back unchanged. Each takes an expression and gives another."""

from .source import Type

_AROUND_ANY = (
    "(one ? {e} : {e})",
    "(zero, {e})",
    "({{ {t} kept = {e}; kept; }})",
    "_Generic(one, int: {e}, default: 0)",
    "__builtin_choose_expr(1, {e}, 0)",
    "(({t}[]){{{e}}})[zero]",
)
_AROUND_POINTER = (
    "({t})(void *){e}",
    "({t})(void *){e}",
    "({t})(const void *){e}",
    "({t})(char *){e}",
    "({t})((char *){e} + zero)",
    "({t})(uintptr_t){e}",
    "({t})((uintptr_t){e} & ~(uintptr_t)3)",
    "({e} + zero)",
    "({e} + 1 - one)",
    "&{e}[0]",
    "({e} ?: 0)",
    "({t})__builtin_assume_aligned({e}, 4)",
    "({t})memmove({e}, {e}, 0)",
    "({t})memset({e}, 0, zero)",
    "({t})mempcpy({e}, &one, zero)",
)
_COPIES = (
    "*{to} = *{source};",
    "*{to} = *{source};",
    "memcpy({to}, {source}, sizeof *{to});",
    "memmove({to}, {source}, one * sizeof *{to});",
    "bcopy({source}, {to}, sizeof *{to});",
    "copy_bytes({to}, {source}, sizeof *{to});",
    "{{ char kept[sizeof *{to}]; memcpy(kept, {source}, sizeof kept);"
    " memcpy({to}, kept, sizeof kept); }}",
)
_STORES = (
    *["{place} = {value};"] * 6,
    "memcpy(&{place}, &{value}, sizeof {value});",
)
_POINTER_STORES = (
    "__atomic_store_n(&{place}, {value}, __ATOMIC_RELAXED);",
    "__atomic_exchange_n(&{place}, {value}, __ATOMIC_RELAXED);",
    "{place} = {value} + 1; {place}--;",
)


def carry(source, value, type_):
    if source.hops_left <= 0:
        return value
    source.hops_left -= 1
    hop = source.pick(_wrap, _wrap, _in_variable, _through_call, _through_memory, _through_memory)
    result = hop(source, source.local(type_, value), type_)
    return perhaps_carry(source, source.local(type_, result), type_)


def perhaps_carry(source, value, type_):
    return f"({carry(source, value, type_) if source.is_chosen(0.35) else value})"


def _wrap(source, value, type_):
    forms = _AROUND_ANY + (_AROUND_POINTER if type_.kind == "pointer" else ())
    return source.pick(*forms).format(e=value, t=type_.name)


def _in_variable(source, value, type_):
    name, storage = source.name("g"), source.pick("", "static ", "static _Thread_local ")
    source.top.append(f"{storage}{type_.name} {name};")
    source.say(f"{name} = {value};")
    return name


def _through_call(source, value, type_):
    name, t = source.name("pass"), type_.name
    form = source.pick("plain", "plain", "variadic", "recursive", "out")
    header = {
        "plain": f"{t} {name}({t} x)",
        "variadic": f"{t} {name}(int depth, ...)",
        "recursive": f"{t} {name}(int depth, {t} x)",
        "out": f"void {name}({t} *out, {t} x)",
    }[form]
    with source.function(lambda: source.pick("", "static ") + header):
        if form == "variadic":
            source.say(f"va_list l; va_start(l, depth); {t} x = va_arg(l, {t}); va_end(l);")
        if form == "recursive":
            source.say(f"if (depth) return {name}(depth - 1, x);")
        result = perhaps_carry(source, "x", type_)
        source.say(f"*out = {result};" if form == "out" else f"return {result};")
    if source.is_chosen(0.3):
        callee = Type(source.name("F"), "function")
        source.top.append(f"typedef __typeof__(&{name}) {callee.name};")
        name = perhaps_carry(source, name, callee)
    if form != "out":
        return f"{name}({'' if form == 'plain' else '2, '}{value})"
    out = source.name("v")
    source.say(f"{t} {out};")
    source.say(f"{name}({perhaps_carry(source, f'&{out}', type_.pointer)}, {value});")
    return out


def _through_memory(source, value, type_):
    whole = type_
    for _ in range(source.pick(0, 1, 1, 1, 2, 2, 3)):
        whole = source.holder_of(whole)
    home, is_allocated = home_for(source, whole)
    store(source, home, whole, value, type_)
    if is_allocated and source.is_chosen(0.3):
        home = source.local(whole.pointer, f"realloc({home}, 2 * sizeof({whole.name}))")
    if source.is_chosen(0.3):
        (home, _), original = home_for(source, whole), home
        copy(source, home, original, whole)
    return load(source, home, whole, type_)


def home_for(source, type_):
    """A pointer to zeroed storage, and whether `realloc` may be given it."""
    name, t = source.name("h"), type_.name
    kind = source.pick("local", "static", "global", "heap", "heap", "stack", "given", "unseen")
    if kind == "given" and not source.is_in_helper:
        source.given.append((type_.pointer, name))
        return name, not source.is_in_loop
    if kind == "global":
        source.top.append(f"{source.pick('', 'static ')}{t} {name};")
    elif kind in ("local", "static"):
        source.say(f"{'static ' * (kind == 'static')}{t} {name} = {{0}};")
    elif kind == "stack":
        source.say(f"{t} {name}[one]; memset({name}, 0, sizeof {name});")
        return name, False
    else:
        allocator = "unseen_block" if kind == "unseen" else source.pick("calloc", "own_calloc")
        return source.local(type_.pointer, f"{allocator}(1, sizeof({t}))"), True
    return f"(&{name})", False


def copy(source, other, home, whole):
    to, start = [perhaps_carry(source, each, whole.pointer) for each in (other, home)]
    if whole.kind != "array" and source.is_chosen(0.3):
        source.say(f"*{to} = {carry(source, f'*{start}', whole)};")
    else:
        form = source.pick(*_COPIES[2 if whole.kind == "array" else 0 :])
        source.say(form.format(to=to, source=start))


def store(source, home, whole, value, type_):
    if source.is_chosen(0.2):
        name = source.name("set")
        with source.function(lambda: f"static void {name}({whole.name} *to, {type_.name} x)"):
            store(source, "to", whole, "x", type_)
        source.say(f"{name}({perhaps_carry(source, home, whole.pointer)}, {value});")
        return
    if whole is not type_ and whole.kind == "pointer":
        inner = source.local(whole, f"{source.pick('calloc', 'own_calloc')}(1, sizeof **{home})")
        store(source, inner, whole.inner, value, type_)
        value, type_ = inner, whole
    elif whole is not type_ and (_points_on(whole.inner, type_) or source.is_chosen(0.3)):
        inner, _ = home_for(source, whole.inner)
        if whole.inner.kind == "array" or source.is_chosen(0.5):
            store(source, _address(source, home, whole), whole.inner, value, type_)
            return
        store(source, inner, whole.inner, value, type_)
        value, type_ = source.local(whole.inner, f"*{inner}"), whole.inner
        if whole.kind != "array" and source.is_chosen(0.5):
            value, type_ = (
                source.local(whole, f"({whole.name}){{.{whole.member} = {value}}}"),
                whole,
            )
    place = place_in(source, home, whole, type_)
    form = source.pick(*_STORES, *(_POINTER_STORES if type_.kind == "pointer" else ()))
    source.say(form.format(place=place, value=value))


def _points_on(whole, type_):
    return whole is not type_ and (whole.kind == "pointer" or _points_on(whole.inner, type_))


def _address(source, home, whole):
    return source.local(whole.inner.pointer, f"&{place_in(source, home, whole, whole.inner)}")


def load(source, home, whole, type_):
    if whole is type_ or source.is_chosen(0.6):
        return place_in(source, home, whole, type_)
    way = source.pick("getter", "by value", "twin", "by parts")
    if way == "getter":
        name = source.name("get")
        with source.function(lambda: f"static {type_.name} {name}({whole.name} *from)"):
            source.say(f"return {load(source, 'from', whole, type_)};")
        return f"{name}({perhaps_carry(source, home, whole.pointer)})"
    if way == "by value" and whole.kind != "array":
        copy = source.local(whole, perhaps_carry(source, f"*{home}", whole))
        return load(source, f"(&{copy})", whole, type_)
    if way == "twin" and whole.member:
        twin, name = f"{whole.name}_twin", source.name("v")
        source.say(
            source.pick(
                f"{twin} {name}; memcpy(&{name}, {home}, sizeof {name});",
                f"{twin} {name} = ((union {{ {whole.name} a; {twin} b; }}){{*{home}}}).b;",
            )
        )
        return load(source, f"(&{name}.twin)", whole.inner, type_)
    return load(source, _address(source, home, whole), whole.inner, type_)


def place_in(source, home, whole, type_):
    """One of the many ways to write the place of `type_` in the object at `home`."""
    place = f"(*{perhaps_carry(source, home, whole.pointer)})"
    while whole is not type_:
        place, whole = f"({source.pick(*_steps(place, whole))})", whole.inner
        if source.is_chosen(0.2):
            place = f"(*{carry(source, f'&{place}', whole.pointer)})"
    return place


def _steps(place, whole):
    t, inner, member = whole.name, whole.inner.name, whole.member
    if whole.kind == "pointer":
        return [f"*{place}", f"{place}[zero]"]
    if whole.kind == "array":
        return [f"{place}[1]", f"{place}[one]", f"*({place} + one)", f"(({inner} *)&{place})[1]"]
    steps = [f"{place}.{member}"] * 6
    steps.append(f"*({inner} *)((char *)&{place} + offsetof({t}, {member}))")
    around = f"({t} *)((char *)&{place}.{whole.sibling} - offsetof({t}, {whole.sibling}))"
    steps.append(f"({around})->{member}")
    if whole.is_first:
        steps += [f"*({inner} *)&{place}", f"*({inner} *)(void *)&{place}"]
    if whole.kind == "union":
        steps += [f"{place}.{whole.sibling}"] * 4
    return steps
