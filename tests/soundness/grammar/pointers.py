"""Pointers to the part's element type: where they are kept, and how they get there."""

from .arrays import unlisted_global, unlisted_local
from .knobs import at_start, listed
from .rules import define, rule
from .scope import LENGTH, Item

NEW_POINTER, POINTER, LASTING = rule("new_pointer"), rule("pointer"), rule("lasting_pointer")
SET_POINTER = rule("set_pointer")


def place(scope, **wanted):
    item = scope.find("pointer", **wanted)
    while item is None:
        NEW_POINTER(scope)
        new = scope.items["recent pointer"][-1]
        item = new if new in scope.known("pointer", **wanted) else None
    return item


@define("pointer_place")
def _pointer_place(scope):
    if scope.restricted and scope.maybe(0.6):
        return scope.chance.choice(scope.restricted)
    return place(scope).text


# Pointers start inside their arrays, and so near each other that most loops over two of them meet.
rule("margin").forms({"1": 1, "2": 3, "3": 2}, is_leaf=True)
rule("constant_pointer").forms(
    {"$lasting_array + $margin": 2, "&$lasting_array[$margin]": 1}, is_leaf=True
)
LASTING.forms({"($constant_pointer)": 2}, is_leaf=True)
LASTING.add(1)(lambda scope: place(scope, is_lasting=True).text)
POINTER.forms({"($array + $margin)": 8, "(&$array[$margin])": 2}, is_leaf=True)
POINTER.add(60, is_leaf=True)(lambda scope: scope.restricted[-1] if scope.restricted else None)
POINTER.forms(
    {
        "$pointer_place": 10,
        "($pointer + $small)": 3,
        "($pointer - 1)": 0.7,
        "(&$pointer[$small])": 1,
        "(&*$pointer)": 0.3,
        "($condition ? $pointer : $pointer)": 2,
        "($pointer ?: $pointer)": 0.2,
        "((void)0, $pointer)": 0.2,
        "({ $element_type *held = $pointer; held; })": 0.3,
        "(($element_type *)(void *)$pointer)": 0.4,
        "(($element_type *)((char *)$pointer + sizeof($element_type)))": 0.4,
        "(($element_type *)(unsigned long)$pointer)": 0.4,
        "($element_type *[]){$pointer, $pointer}[$small & 1]": 0.6,
        "(struct { $element_type *p; }){$pointer}.p": 0.4,
        "(union { void *any; $element_type *p; }){$pointer}.p": 0.2,
        "(*&($element_type *){$pointer})": 0.2,
        "(($element_type *)$library_pointer)": 1.2,
        "$pointer_call": 1,
    }
)


@POINTER.add(0.6, is_leaf=True)
def _allocation(scope):
    """The block is never freed, so it lasts."""
    if not scope.is_at_top:
        return None
    scope.need("stdlib.h")
    return scope(f"(($element_type *)calloc({LENGTH}, sizeof($element_type)) + 2)")


def _add(scope, text, is_global=False, **traits):
    scope.add("pointer", Item(text, **{"is_lasting": is_global} | traits), is_global)
    return text


@NEW_POINTER.add(8)
def _local(scope):
    name, is_constant = scope.part.local_name("p"), scope.maybe(0.1)
    scope.declare(f"$element_type *{'const ' * is_constant}{name} = $pointer;")
    return _add(scope, name, is_writable=not is_constant)


@NEW_POINTER.add(6, is_leaf=True)
def _parameter(scope):
    if scope.is_helper:
        return None
    name = scope.part.local_name("p")
    declarator = scope.one_of(f"*{name}", f"*{name}", f"{name}[]")
    is_apart = scope.maybe(0.5)
    argument = f"{unlisted_global(scope)} + 2" if is_apart else "$constant_pointer"
    scope.parameters[f"{scope.part.element} {declarator}"] = argument
    return _add(scope, name)


@NEW_POINTER.add(3, is_leaf=True)
def _global(scope):
    name = scope.part.global_name("gp")
    is_set_later = scope.maybe(0.5)
    value = "" if is_set_later and scope.maybe(0.5) else " = $constant_pointer"
    scope.define(f"$linkage $element_type *{name}{value};")
    if is_set_later:
        at_start(scope, f"{name} = $constant_pointer;")
    return _add(scope, name, is_global=True)


@NEW_POINTER.add(0.7, is_leaf=True)
def _static_local(scope):
    name = scope.part.local_name("p")
    scope.declare(f"static $element_type *{name} = $constant_pointer;")
    return _add(scope, name, is_lasting=True)


@NEW_POINTER.add(3)
def _table(scope):
    is_global = scope.maybe(0.3)
    name = (scope.part.global_name if is_global else scope.part.local_name)("rows")
    value = "$constant_pointer" if is_global else "$pointer"
    if not is_global and scope.maybe(0.3):
        scope.need("stdlib.h")
        value = f"calloc({LENGTH}, sizeof($element_type))"
    items = listed(scope, value, is_whole=True)
    if is_global:
        scope.define(f"$linkage $element_type *{name}[3] = {items};")
    elif scope.maybe(0.3):
        scope.declare(f"$element_type **{name} = ($element_type *[3]){items};")
    else:
        scope.declare(f"$element_type *{name}[3] = {items};")
    scope.add("rows", Item(name), is_global)
    for at in scope.chance.sample(range(3), 2):
        _add(scope, f"{name}[{at}]", is_global)
    return name


@rule("lane").add(1, is_leaf=True)
def _row(scope):
    if not scope.known("rows"):
        _table(scope)
    name = scope.chance.choice(scope.known("rows")).text
    return scope.one_of(f"{name}[($outer_index + 3) % 3][@]", f"{name}[(@) & 1][$digit]")


@NEW_POINTER.add(3)
def _record(scope):
    """Its name is in scope in its own initialiser."""
    part, is_global = scope.part, scope.maybe(0.3)
    name, tag = (part.global_name if is_global else part.local_name)("r"), part.global_name("box")
    fields = f"$element_type *p, *q; struct {tag} *link; $element_type cells[{LENGTH}];"
    scope.define(f"struct {tag} {{ {fields} }};")
    values = ["$constant_pointer" if is_global else "$pointer"] * 2 + [f"{name}.cells + $margin"]
    p, q = (scope.chance.choice(values) for _ in range(2))
    items = scope.chance.choice(
        [f"{{{p}, {q}, &{name}}}", f"{{.link = &{name}, .q = {q}, .p = {p}}}"]
    )
    text = f"struct {tag} {name} = {items};"
    scope.define(f"$linkage {text}") if is_global else scope.declare(text)
    scope.observe(f"fold({name}.cells, sizeof {name}.cells);", is_global)
    scope.add("array", Item(f"{name}.cells", is_lasting=is_global), is_global)
    ways = [f"{name}.", f"{name}.", f"{name}.link->"]
    if not is_global and scope.maybe(0.4):
        copy = part.local_name("r")
        copies = {
            f"struct {tag} {copy} = {name};": f"{copy}.",
            f"struct {tag} *{copy} = &{name};": f"{copy}->",
            f"struct {tag} *{copy} = &(struct {tag}){items};": f"{copy}->",
        }
        declaration = scope.chance.choice(list(copies))
        scope.declare(declaration)
        ways += [copies[declaration]] * 3
    for member in scope.chance.sample("pq", 2):
        _add(scope, scope.chance.choice(ways) + member, is_global)
    return name


@NEW_POINTER.add(1.2)
def _through_pointer(scope):
    name = scope.part.local_name("pp")
    if scope.maybe(0.3):
        scope.declare(f"$element_type **{name} = &($element_type *){{$pointer}};")
        return _add(scope, f"(*{name})")
    target = place(scope, is_writable=True)
    scope.declare(f"$element_type **{name} = &{target.text};")
    return _add(scope, f"(*{name})", is_lasting=target.is_lasting)


@NEW_POINTER.add(2.5)
def _copy(scope):
    """Its first value comes from a statement, and not from an initialiser."""
    source, name = place(scope, is_writable=True), scope.part.local_name("p")
    copy = " ".join(_copied(scope, name, source.text).split("\n"))
    scope.declare(f"$element_type *{name}; {copy}")
    return _add(scope, name)


@rule("declaration").add(0.7)
def _initialiser_with_effect(scope):
    """The array is in scope in its own initialiser, as is everything before it."""
    target, name = place(scope, is_writable=True, is_lasting=False), scope.part.local_name("b")
    effect = scope.chance.choice([f"{target.text} = {name} + $margin", "$effect"])
    scope.declare(f"$element_type {name}[{LENGTH}] = {{[$digit] = (({effect}), 1), 2}};")
    scope.add("array", Item(name))
    scope.touch("pointer", target)
    return ""


def _target(scope):
    return scope.touch("pointer", place(scope, is_writable=True))


def _source_for(scope, target):
    return place(scope, is_writable=True, **{"is_lasting": True} if target.is_lasting else {})


@SET_POINTER.add(10)
@define("pointer_assignment")
def _assign(scope):
    target = _target(scope)
    value = scope("$lasting_pointer" if target.is_lasting else "$pointer")
    scope.touch("pointer", target)
    return f"{target.text} = {value};"


@SET_POINTER.add(3)
def _move(scope):
    return scope.one_of("@++;", "++@;", "@ += $small;", "@ = @ + 1;").replace(
        "@", _target(scope).text
    )


@SET_POINTER.add(2)
def _swap(scope):
    one = _target(scope)
    other = place(scope, is_writable=True, is_lasting=one.is_lasting).text
    return scope(f"{{ $element_type *was = {one.text}; {one.text} = {other}; {other} = was; }}")


@SET_POINTER.add(4)
def _copy_over(scope):
    target = _target(scope)
    source = _source_for(scope, target)
    if source is target:
        return None
    scope.touch("pointer", target)
    return _copied(scope, target.text, source.text)


def _copied(scope, to, source):
    size = "sizeof(void *)"
    each_byte = f"for (unsigned at = 0; at < {size}; at++)"
    form = scope.part.pick(
        {
            f"memmove(&{to}, &{source}, {size});": 2,
            f"{{ void *was = {source}; memcpy(&{to}, &was, {size}); }}": 2,
            f"{{ void *was = {source}; mempcpy(&{to}, &was, {size}); }}": 1,
            f"__builtin_memmove(&{to}, &{source}, {size});": 0.5,
            f"bcopy(&{source}, &{to}, {size});": 0.5,
            f"{each_byte} ((char *)&{to})[at] = ((char *)&{source})[at];": 3,
            f"{{ char raw[8]; memcpy(raw, &{source}, 8); memcpy(&{to}, raw, 8); }}": 1,
            f"{{ long raw; memcpy(&raw, &{source}, 8); memcpy(&{to}, &raw, 8); }}": 1,
            f"*(void **)&{to} = {source};": 0.5,
            f"$byte_copier(&{to}, &{source}, {size});": 1.5,
        }
    )
    if "mem" in form or "bcopy" in form:
        scope.need("string.h")
    return scope(form)


@define("byte_copier")
def _byte_copier(scope):
    name = scope.part.global_name("copy")
    body = scope.one_of(
        "while (size--) *t++ = *f++;", "for (int at = 0; at < size; at++) t[at] = f[at];"
    )
    head = f"static void {name}(void *to, const void *from, int size)"
    scope.define(f"{head} {{\nunsigned char *t = to;\nconst unsigned char *f = from;\n{body}\n}}")
    return name


@rule("declaration").add(0.6)
@rule("scene").add(1)
def _restricted_block(scope):
    """Its array joins the others only after the block, but a pointer may leave the block."""
    if scope.is_repeated or scope.is_helper:
        return None
    name = scope.part.local_name("only")
    if scope.maybe(0.5):
        hidden = unlisted_local(scope)
    else:
        hidden = scope.part.local_name("b")
        scope.parameters[f"{scope.part.element} *{hidden}"] = unlisted_global(scope)
    with scope.changed(restricted=[*scope.restricted, name], conditions=[]):
        body = [scope("$work_loop")] * scope.maybe(0.4) + [scope("$pointer_assignment")]
    scope.add("array", Item(hidden))
    head = scope(f"$element_type *restrict {name} = {hidden} + $margin;")
    return "\n".join(["{", head, *body, "}"])


@NEW_POINTER.add(1.5, is_leaf=True)
def _restricted_parameter(scope):
    """No pointer that it may reach outlives the call, and nothing else names its array."""
    if scope.is_helper:
        return None
    name = scope.part.local_name("p")
    scope.parameters[f"{scope.part.element} *restrict {name}"] = f"{unlisted_global(scope)} + 2"
    return _add(scope, name, is_writable=False)
