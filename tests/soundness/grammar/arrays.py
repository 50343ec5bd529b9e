"""Arrays of the part's element type, and the forms of references into them."""

from .rules import define, rule
from .scalars import is_floating
from .scope import LENGTH, Item

NEW_ARRAY, LANE = rule("new_array"), rule("lane")
rule("contents").forms(
    {
        "{0}": 1,
        "{1, 2, 0, 3, 2, 1, 3}": 1,
        "{3, [2 ... 9] = 1, 2, 0, 4}": 1,
        "{[1] = 2, [9 ... 12] = 1}": 1,
    },
    is_leaf=True,
)


def array(scope, **wanted):
    item = scope.find("array", **wanted)
    if item is None:
        (global_array if wanted else NEW_ARRAY)(scope)
        item = scope.items["recent array"][-1]
    return item


define("array")(lambda scope: array(scope).text)
define("lasting_array")(lambda scope: array(scope, is_lasting=True).text)


def _checksum(scope, name):
    return f"fold({name}, sizeof({scope.part.element}[{LENGTH}]));"


def unlisted_global(scope):
    name = scope.part.global_name("a")
    scope.define(f"$linkage $element_type {name}[{LENGTH}] = $contents;")
    scope.observe(_checksum(scope, name), is_global=True)
    return name


def unlisted_local(scope):
    name = scope.part.local_name("b")
    forms = {
        f"$element_type @[{LENGTH}] = $contents;": 4,
        f"static $element_type @[{LENGTH}];": 1,
        f"$element_type @[{LENGTH} + n]; memset(@, 0, sizeof @);": 1,
        f"$element_type *const @ = ($element_type[{LENGTH}])$contents;": 1,
        f"$element_type *@ = calloc({LENGTH}, sizeof *@);": 2,
        f"$element_type *@ = malloc(sizeof *@ * {LENGTH}); memset(@, 0, sizeof *@ * {LENGTH});": 1,
        f"$element_type *@ = memset(__builtin_alloca(sizeof *@ * {LENGTH}), 0, "
        f"sizeof *@ * {LENGTH});": 0.3,
    }
    form = scope.part.pick(forms)
    if "memset" in form:
        scope.need("string.h")
    if "calloc" in form or "malloc" in form:
        scope.need("stdlib.h")
        scope.observe(f"free({name});")
    scope.declare(form.replace("@", name))
    if scope.maybe(0.8):
        scope.observe(_checksum(scope, name))
    return name


@NEW_ARRAY.add(6, is_leaf=True)
def global_array(scope):
    return scope.add("array", Item(unlisted_global(scope), is_lasting=True), is_global=True).text


@NEW_ARRAY.add(3, is_leaf=True)
def _local_array(scope):
    return None if scope.is_helper else scope.add("array", Item(unlisted_local(scope))).text


LANE.forms(
    {
        "$array[@]": 14,
        "$pointer_place[@]": 12,
        "$pointer[@]": 2,
        "(*($pointer + (@)))": 1,
        "(@)[$pointer_place]": 0.3,
        "($pointer + 9)[-(long)(@)]": 0.3,
        "(($element_type (*)[4])$pointer)[$small][@]": 0.4,
        "(($element_type (*)[$size + 1])$pointer)[@][$digit]": 0.4,
    },
    is_leaf=True,
)


def _aggregate(scope, kind, declaration):
    if not scope.known(kind):
        name = scope.part.global_name(kind)
        scope.define(f"$linkage {declaration.replace('@', name)};")
        scope.observe(f"fold({name}, sizeof {name});", is_global=True)
        scope.add(kind, Item(name), is_global=True)
    return scope.known(kind)[0].text


@LANE.add(2, is_leaf=True)
def _grid(scope):
    name = _aggregate(scope, "grid", "$element_type @[24][24]")
    others = [frame.index for frame in scope.frames[:-1] if not frame.is_wide]
    other = scope.chance.choice(others or ["$small"])
    return scope.one_of(f"{name}[{other}][@]", f"{name}[@][{other}]", f"{name}[@][@]")


@LANE.add(1.5, is_leaf=True)
def _field(scope):
    kind = scope.one_of("struct", "struct", "union")
    name = _aggregate(scope, "pairs", f"{kind} {{ $element_type x, y; }} @[{LENGTH}]")
    return scope.one_of(f"{name}[@].x", f"{name}[@].y", f"({name} + (@))->x")


@LANE.add(0.5, is_leaf=True)
def _bit_field(scope):
    if is_floating(scope.part.element):
        return None
    name = _aggregate(scope, "bits", f"struct {{ unsigned low : 5; int high : 27; }} @[{LENGTH}]")
    return scope.one_of(f"{name}[@].low", f"{name}[@].high")


@LANE.add(0.7, is_leaf=True)
def _bytes(scope):
    if is_floating(scope.part.element) or scope.part.element == "_Bool":
        return None
    return scope("((unsigned char *)$pointer)[@]")


define("pairs")(
    lambda scope: _aggregate(scope, "pairs", f"struct {{ $element_type x, y; }} @[{LENGTH}]")
)


@define("cell")
def _cell(scope):
    if not scope.frames:
        return LANE(scope).replace("@", scope("$small"))
    frame = scope.frames[-1]
    if not frame.lanes or scope.maybe(0.5 / len(frame.lanes) ** 2):
        # A lane outlives the block that first uses it.
        with scope.changed(temporaries=[]):
            frame.lanes.append(LANE(scope))
    strays = not frame.is_wide and scope.maybe(frame.unrest)
    subscript = scope("$stray") if strays else frame.home
    return scope.chance.choice(frame.lanes).replace("@", subscript)


define("home")(lambda scope: scope.frames[-1].home if scope.frames else scope("$digit"))
rule("own_subscript").forms(
    {
        "$index": 20,
        "$index + $small": 3,
        "2 * $index": 1.5,
        "$index * $knob": 1.5,
        "$index * ($knob + 1)": 0.7,
        "$size + 8 - $index": 1,
        "($index << 1) + $digit": 0.4,
        "($index ^ 1)": 0.3,
        "($any_integer_type)($index + $small)": 0.7,
        "(unsigned char)($index * 64)": 0.2,
        "$index#i * ($index#i + 1) / 2": 0.3,
        "($index + $small) % ($size + 1)": 0.4,
        "$index / 2": 0.2,
    },
    is_leaf=True,
)
rule("nest_subscript").forms(
    {
        "$outer_index * $size + $index": 5,
        "$outer_index * 8 + $index": 3,
        "$outer_index + $index * $size": 2,
        "$outer_index * $knob + $index": 1,
        "$outer_index + $index": 1,
        "$outer_index": 1,
        "$own_subscript": 6,
    },
    is_leaf=True,
)
rule("stray").forms(
    {
        "$home + $knob": 12,
        "$home + $small": 4,
        "$home + 1": 2,
        "$home + $size": 2,
        "$knob": 2,
        "$small": 1,
        "$own_subscript": 1.5,
        "($condition ? $home : $home + $small)": 0.5,
        "($table & 7)": 0.5,
    },
    is_leaf=True,
)
