"""Functions that a part defines for itself, with bodies from the same grammar."""

from .knobs import knob
from .rules import define
from .scope import Frame, Item, Scope
from .statements import block

_MOST_OPEN = 2


def _helper(scope, kind, result, write_body, parameters="int n, int i, $element_type *p"):
    """An expression for the function. Its parameters take names that its callers use too."""
    part = scope.part
    if not part.helpers[kind] or scope.maybe(0.3):
        inner, name = Scope(part, is_helper=True), part.global_name(kind)
        inner.frames = [Frame("i", "i", unrest=0.2)]
        inner.is_repeated = True
        if "*p" in parameters:
            inner.add("pointer", Item("p"))
        part.open_rules["helper"] += 1
        body = write_body(inner, name) if part.open_rules["helper"] <= _MOST_OPEN else None
        part.open_rules["helper"] -= 1
        body = body or f"return {'p' if '*' in result else 'n'};"
        head = inner(
            f"{inner.one_of('static ', 'static inline ', '')}{result} {name}({parameters})"
        )
        part.definitions.append(inner.function(head, body))
        part.helpers[kind].append(name)
    return _callee(scope, part.helpers[kind])


def _callee(scope, names):
    name = scope.chance.choice(names)
    if scope.maybe(0.85):
        return name
    if scope.maybe(0.4):
        return scope(f"(($condition) ? {name} : {scope.chance.choice(names)})")
    is_global = scope.maybe(0.5)
    pointer = (scope.part.global_name if is_global else scope.part.local_name)("call")
    text = f"__typeof__({name}) *{pointer} = {name};"
    scope.define(f"$linkage {text}") if is_global else scope.declare(text)
    return scope.one_of(pointer, f"(*{pointer})")


def _arguments(scope):
    is_narrow = scope.frames and not scope.frames[-1].is_wide
    return scope(f"($size, {'$index' if is_narrow else '$digit'}, $pointer)")


def _returning(form):
    def write(scope, name):
        early = scope.part.pick(
            {"": 6, f"if ($condition) return {form};\n": 2, "@": 0.8 * (form != "$pointer")}
        )
        return scope(early.replace("@", f"if (n > 0) return {name}(n / 2, i, p);\n")) + scope(
            f"return {form};"
        )

    return write


@define("small_call")
def _small_call(scope):
    def write(inner, name):
        inner.frames = []
        return _returning(inner.one_of("$small", "$small", "n", "n / 2"))(inner, name)

    return _helper(scope, "size", "int", write) + _arguments(scope)


@define("value_call")
def _value_call(scope):
    return _helper(scope, "get", "$element_type", _returning("$value")) + _arguments(scope)


@define("pointer_call")
def _pointer_call(scope):
    """What it returns is its argument or lasts, as its own objects end with it."""

    def write(inner, _):
        return inner.one_of("return p;", "return p + $digit;", "return $lasting_pointer;")

    return _helper(scope, "find", "$element_type *", write) + _arguments(scope)


@define("effect_call")
def _effect_call(scope):
    purpose = scope.frames[-1].purpose if scope.frames else "scene"

    def write(inner, name):
        inner.frames[0].purpose = purpose
        again = f"\nif (n > 1) {name}(n / 2, i, p);" * inner.maybe(0.1)
        return f"{_lasting_effects(inner, purpose)}{again}\nreturn {inner('$start_value')};"

    return _helper(scope, f"do_{purpose}", "int", write) + _arguments(scope)


@define("test_call")
def _test_call(scope):
    def write(inner, _):
        inner.frames = []
        effects = _lasting_effects(inner, "scene")
        return inner.one_of("@\nreturn n;", "if (!n) {\n@\n}\nreturn n;").replace("@", effects)

    return _helper(scope, "more", "int", write, "int n")


def _lasting_effects(scope, purpose):
    """Favour the state that the callers can see."""
    for kind in ("knob", "pointer"):
        scope.items[f"recent {kind}"] += scope.part.items[kind][-2:]
    if purpose == "scene" and scope.maybe(0.6):
        target = scope.touch("knob", knob(scope, is_writable=True, is_lasting=True))
        return scope.one_of("@ = $digit;", "@ = !@;", "@ ^= 1;", "@++;").replace("@", target.text)
    return block(scope, purpose, 1)
