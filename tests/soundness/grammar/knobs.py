"""Knobs: small integers, kept anywhere that C can keep one, which steer later loops."""

from .rules import define, rule
from .scope import Item

NEW_KNOB = rule("new_knob")


def knob(scope, **wanted):
    item = scope.find("knob", **wanted)
    while item is None:
        (_global if wanted.get("is_lasting") else NEW_KNOB)(scope)
        new = scope.items["recent knob"][-1]
        item = new if new in scope.known("knob", **wanted) else None
    return item


define("knob")(lambda scope: knob(scope).text)
define("set_knob")(lambda scope: scope.touch("knob", knob(scope, is_writable=True)).text)
rule("digit").forms({"0": 6, "1": 6, "2": 2, "3": 1}, is_leaf=True)
rule("start_value").forms({"$digit": 4, "$small": 1}, is_leaf=True)


def _add(scope, text, type_="int", is_global=False, **traits):
    scope.add("knob", Item(text, type_, is_lasting=is_global, **traits), is_global)
    if traits.get("is_writable", True) and scope.maybe(0.5):
        scope.observe(f"mix({text});", is_global)
    return text


@NEW_KNOB.add(14, is_leaf=True)
def _local(scope):
    name, type_ = scope.part.local_name("k"), scope("$integer_type")
    type_ = "_Bool" if scope.maybe(0.04) else type_
    qualifier = scope.part.pick({"": 30, "register ": 1, "volatile ": 0.5, "_Atomic ": 0.3})
    type_ = "int" if qualifier == "_Atomic " else type_
    scope.declare(f"{qualifier}{type_} {name} = $start_value;")
    return _add(scope, name, type_, has_address=not qualifier)


@NEW_KNOB.add(1, is_leaf=True)
def _local_constant(scope):
    name = scope.part.local_name("k")
    type_ = scope.one_of("const $integer_type", "__auto_type", "__typeof__(n + 0)")
    scope.declare(f"{type_} {name} = +$start_value;")
    return _add(scope, name, is_writable=False, has_address=False)


@NEW_KNOB.add(1, is_leaf=True)
def _static_local(scope):
    name, type_ = scope.part.local_name("k"), scope("$integer_type")
    scope.declare(f"static {type_} {name} = $digit;")
    return _add(scope, name, type_)


@NEW_KNOB.add(5, is_leaf=True)
def _global(scope):
    name, type_ = scope.part.global_name("g"), scope("$integer_type")
    scope.define(f"$linkage {type_} {name}{scope.one_of('', ' = $digit')};")
    if scope.maybe(0.3):
        at_start(scope, f"{name} = $digit;")
    return _add(scope, name, type_, is_global=True)


@NEW_KNOB.add(1, is_leaf=True)
def _global_constant(scope):
    name = scope.part.global_name("c")
    forms = ("$linkage const $integer_type @ = $digit;", "enum { @ = $digit };")
    scope.define(scope.chance.choice(forms).replace("@", name))
    return _add(scope, name, is_global=True, is_writable=False, has_address=False)


@NEW_KNOB.add(3, is_leaf=True)
def _table(scope):
    is_global, is_constant, type_ = scope.maybe(0.5), scope.maybe(0.4), scope("$integer_type")
    name = (scope.part.global_name if is_global else scope.part.local_name)("t")
    items = listed(scope, "$digit" if is_global else "$start_value", is_whole=False)
    text = f"{'const ' * is_constant}{type_} {name}[3] = {items};"
    scope.define(f"$linkage {text}") if is_global else scope.declare(text)
    for at in scope.chance.sample(range(3), 2):
        _add(scope, f"{name}[{at}]", type_, is_global, is_writable=not is_constant)
    return name


@NEW_KNOB.add(3, is_leaf=True)
def _member(scope):
    is_global, is_bits = scope.maybe(0.4), scope.maybe(0.3)
    name = (scope.part.global_name if is_global else scope.part.local_name)("s")
    type_ = scope.one_of("int", "unsigned") if is_bits else scope("$integer_type")
    fields = f"{type_} x : 5, y : {scope.chance.randint(2, 6)};" if is_bits else f"{type_} x, y;"
    kind = scope.one_of("struct", "struct", "struct", "union")
    items = scope.chance.choice(
        ["{@}", "{.y = @}", *["{@, @}", "{.y = @, .x = @}"] * (kind == "struct")]
    )
    if kind == "union" and is_bits:
        return None
    items = items.replace("@", "$digit" if is_global else "$start_value")
    text = f"{kind} {{ {fields} }} {name} = {items};"
    scope.define(f"$linkage {text}") if is_global else scope.declare(text)
    for member in scope.chance.sample("xy", 2):
        _add(scope, f"{name}.{member}", type_, is_global, has_address=not is_bits)
    return name


@NEW_KNOB.add(2)
def _through_pointer(scope):
    target, name = knob(scope, is_writable=True, has_address=True), scope.part.local_name("at")
    scope.declare(f"{target.type} *{name} = &{target.text};")
    return _add(scope, scope.one_of(f"(*{name})", f"{name}[0]"), target.type)


@NEW_KNOB.add(0.7, is_leaf=True)
def _unnamed(scope):
    name, type_ = scope.part.local_name("at"), scope("$integer_type")
    value = scope.chance.choice([f"&({type_}){{$digit}}", f"({type_}[]){{$digit, $digit}} + 1"])
    scope.declare(f"{type_} *{name} = {value};")
    return _add(scope, f"(*{name})", type_)


def listed(scope, value, is_whole):
    """An initialiser of three elements. Only a whole one leaves none of them zero."""
    forms = [
        *["{@, @, @}"] * 2,
        "{[2] = @, [0] = @, @}",
        "{[0 ... 2] = @}",
        "{[0 ... 1] = @, @}",
        "{@, [1 ... 2] = @}",
        "{[0 ... 2] = @, [1] = @}",
    ]
    forms += [] if is_whole else ["{@}", "{[1] = @}", "{[1 ... 2] = @}"]
    return scope.chance.choice(forms).replace("@", value)


def at_start(scope, statement):
    """Run it before the kernel, from its caller or from a constructor."""
    if scope.maybe(0.5):
        scope.part.setup.append(scope(statement))
    else:
        name = scope.part.global_name("start")
        scope.define(f"__attribute__((constructor)) static void {name}(void) {{ {statement} }}")


rule("linkage").forms({"static": 3, "": 1}, is_leaf=True)
