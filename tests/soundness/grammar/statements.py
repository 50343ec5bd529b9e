"""Statements other than loops. A `scene` sets state, and a `step` is work within a loop."""

from .rules import define, rule
from .scalars import is_floating
from .scope import Item

SCENE, STEP, STORE, JUMP = rule("scene"), rule("step"), rule("store"), rule("jump")
WRAPPER = rule("wrapper")


def block(scope, kind=None, count=None):
    """Statements that suit the innermost loop's purpose."""
    kind = kind or (scope.frames[-1].purpose if scope.frames else "scene")
    form = {"work": "$step", "fold": "$accumulation", "scene": "$scene"}[kind]
    count = count or scope.part.pick({1: 6, 2: 3, 3: 0.7})
    with scope.changed(temporaries=scope.temporaries[:], conditions=scope.conditions[:]):
        return "\n".join(scope(form) for _ in range(count))


def wrapped(scope, write):
    """Control flow around what `write` gives."""
    pieces = WRAPPER(scope).split("@")
    is_left = any(word in pieces[0] for word in ("switch", "do {"))
    with scope.changed(jumps=(*scope.jumps, "break") if is_left else scope.jumps):
        return "".join(piece + write() for piece in pieces[:-1]) + pieces[-1]


WRAPPER.forms(
    {
        "if ($guard) {\n@\n}": 12,
        "if ($guard) {\n@\n} else {\n@\n}": 4,
        "if ($guard) {\n@\n} else if ($guard) {\n@\n}": 0.7,
        "switch ((int)$small) {\ncase 0:;\n@\nbreak;\ncase 1:;\n@\n}": 0.7,
        "switch ((int)$integer & 3) {\ncase 1 ... 2:;\n@\ndefault:;\n@\n}": 0.7,
        "switch ((int)$knob) {\ndefault:;\n@\nbreak;\ncase 1:;\n}": 0.5,
        "do {\nif ($guard) break;\n@\n} while (0);": 0.7,
        "if ($guard) goto $label#a;\n{\n@\n}\n$label#a:;": 1,
        "goto *(($condition) ? &&$label#a : &&$label#b);\n$label#a: {\n@\n}\n$label#b:;": 0.1,
        "(void)({\n@\n0;\n});": 0.3,
        '_Pragma("scop") {\n@\n}': 0.2,
    },
    is_leaf=True,
)
define("label")(lambda scope: scope.part.local_name("past"))

SCENE.forms({"$effect;": 12}, is_leaf=True)
SCENE.forms({"$set_pointer": 5, "$library_scene": 1, "$cell = $value;": 1})
SCENE.add(5)(lambda scope: wrapped(scope, lambda: block(scope)))
SCENE.add(3)(lambda scope: scope("$scene_loop") if len(scope.frames) < 2 else None)
SCENE.add(0.3, is_leaf=True)(lambda scope: scope('__asm__ volatile("" ::: "memory");'))


@rule("declaration").add(4)
def _declaration(scope):
    """It stands at the top of the function, so there is no text here."""
    scope.one_of("$new_knob", "$new_pointer", "$new_pointer")
    return ""


rule("declaration").forms({"$library_scene": 0.7})


@SCENE.add(12, is_leaf=True)
@STEP.add(0.8)
def _jump(scope):
    if not scope.jumps:
        return None
    before = scope.part.pick({"$effect;\n": 5, "$set_pointer\n": 1, "": 3})
    return scope(f"if ($guard) {{\n{before}$jump\n}}")


@define("jump")
def _kind_of_jump(scope):
    weights = {"break": 5, "continue": 3}
    return scope.part.pick({jump: weights.get(jump, 1) for jump in scope.jumps}) + ";"


@SCENE.add(0.4, is_leaf=True)
def _return(scope):
    return scope("if (n $relation $digit && ($condition)) return 0;")


@SCENE.add(0.3)
def _cleanup(scope):
    name = scope.part.global_name("leave")
    knobs = scope.known("knob", is_writable=True, is_lasting=True)
    if not knobs:
        return None
    scope.define(f"static void {name}(int *at) {{ {scope.chance.choice(knobs).text} = *at; }}")
    return scope(f"{{ __attribute__((cleanup({name}))) int guarded = $digit; }}")


STORE.forms(
    {
        "$cell = $value;": 20,
        "$cell += $value;": 5,
        "$cell -= $value;": 1,
        "$cell *= $digit;": 0.7,
        "$cell++;": 0.7,
        "--$cell;": 0.3,
        "$pairs[$home] = $pairs[$home + $small];": 0.3,
    },
    is_leaf=True,
)


@STORE.add(2, is_leaf=True)
def _integer_update(scope):
    if is_floating(scope.part.element):
        return None
    return scope.one_of("$cell ^= $integer;", "$cell |= $integer;", "$cell /= 2;", "$cell >>= 1;")


STEP.forms({"$store": 22}, is_leaf=True)
STEP.forms({"$accumulation": 2, "$scene": 1.5, "$library_step": 1, "$effect_call;": 1.2})
STEP.add(5)(lambda scope: wrapped(scope, lambda: block(scope)))
STEP.add(9, is_leaf=True)(lambda scope: scope("$work_loop") if len(scope.frames) < 3 else None)


def _sometimes_wrapped(scope, write):
    return wrapped(scope, write) if scope.maybe(0.4) else write()


def _use(scope, value):
    with scope.changed(temporaries=[*scope.temporaries, value]):
        return _sometimes_wrapped(scope, lambda: scope(f"$cell = {value} + $value;"))


def _outer_temporary(scope, declarator, checksum):
    is_global = scope.maybe(0.2)
    name = (scope.part.global_name if is_global else scope.part.local_name)("tmp")
    text = f"$element_type {declarator.replace('@', name)};"
    scope.define(f"$linkage {text}") if is_global else scope.declare(text)
    if is_global and scope.maybe(0.1):
        scope.define(f"#pragma omp threadprivate({name})")
    if scope.maybe(0.5):
        scope.observe(checksum.replace("@", name), is_global)
    return name


@STEP.add(5)
def _scalar_temporary(scope):
    if scope.maybe(0.25):
        name = scope.part.local_name("tmp")
        return "\n".join(["{", scope(f"$element_type {name} = $value;"), _use(scope, name), "}"])
    item = scope.find("temporary") or scope.add(
        "temporary", Item(_outer_temporary(scope, "@ = $digit", "mix_real(@);"))
    )
    name = alias = item.text
    if scope.maybe(0.12):
        alias = f"(*{scope.part.local_name('at')})"
        scope.declare(f"$element_type {alias} = &{name};")
    written, read = (scope.chance.choice([name, alias]) for _ in range(2))

    def write():
        if len(scope.frames) < 3 and scope.maybe(0.15):
            return _counted(scope, lambda _: f"{written} = $table;")
        return scope(f"{written} = $value;")

    return f"{_sometimes_wrapped(scope, write)}\n{_use(scope, read)}"


def _counted(scope, body):
    index = scope.part.local_name("j")
    bound = scope.one_of("$size", "$size", "$small", "4")
    return scope(f"for (int {index} = $first; {index} < {bound}; {index}++)\n{body(index)}")


rule("first").forms({"0": 12, "1": 2, "$knob": 2}, is_leaf=True)


@STEP.add(2.5)
def _array_temporary(scope):
    name = _outer_temporary(scope, "@[32] = {1, 2}", "fold(@, sizeof @);")

    def write():
        if scope.maybe(0.3):
            return scope(f"{name}[$small] = $value;")
        return _counted(scope, lambda index: f"{name}[{index}] = $table + {index};")

    writing = _sometimes_wrapped(scope, write)
    if scope.maybe(0.5):
        return f"{writing}\n{_use(scope, scope(f'{name}[$small]'))}"
    return f"{writing}\n{_counted(scope, lambda index: f'$cell += {name}[{index}];')}"


@STEP.add(2)
def _cursor(scope):
    """Nothing else names it, so its side effect is alone in the statement."""
    name = scope.part.local_name("next")
    if scope.maybe(0.4):
        scope.declare(f"$element_type *{name} = $pointer;")
        forms = ("*@++ = $value;", "*++@ = $value;", "*@ = $value;\n@ += $small;")
    else:
        scope.declare(f"$integer_type {name} = $start_value;")
        forms = ("$array[@++] = $value;", "$array[@] = $value;\n@ += $small;")
        forms += ("@ = @ + 2;\n$pointer[@] += $value;", "$array[40 + @] = $value;\n@ -= 1;")
        if scope.maybe(0.5):
            scope.observe(f"mix({name});")
    form = scope.chance.choice(forms).replace("@", name)
    return wrapped(scope, lambda: scope(form)) if scope.maybe(0.15) else scope(form)
