"""Updates that are reductions, and their near misses.

Operands are exact in floating point, so a legal reordering changes nothing.
"""

from .rules import define, rule
from .scalars import ARITHMETIC, is_floating, is_unsigned
from .scope import Item
from .statements import block, wrapped

ACCUMULATION = rule("accumulation")


def _new(scope, start):
    part = scope.part
    type_, is_global = part.pick(ARITHMETIC), scope.maybe(0.2)
    name = (part.global_name if is_global else part.local_name)("sum")
    homes = {
        ("@ = $digit", "@"): 14,
        ("@[2] = {$digit, $digit}", "@[1]"): 1.5,
        ("*@ = &(TYPE){$digit}", "(*@)"): 1,
    }
    declarator, text = part.pick(homes)
    declaration = f"{type_} {declarator}"
    if scope.maybe(0.1):
        width = " : 5" * (type_ in ("int", "unsigned") and scope.maybe(0.5))
        declaration, text = f"struct {{ {type_} total{width}; }} @ = {{$digit}}", "@.total"
    declaration = (
        declaration.replace("TYPE", type_).replace("$digit", start).replace("@", name) + ";"
    )
    scope.define(f"$linkage {declaration}") if is_global else scope.declare(declaration)
    scope.observe(f"mix_real({text.replace('@', name)});", is_global)
    return scope.add("accumulator", Item(text.replace("@", name), type_), is_global)


def _accumulator(scope, start="$digit"):
    if scope.maybe(0.1):
        subscript = scope.one_of("$table & 3", "$small", "$outer_index")
        return Item(scope(f"$array[{subscript}]"), scope.part.element)
    item = scope.find("accumulator") if scope.maybe(0.4) else None
    return scope.touch("accumulator", item or _new(scope, start))


def _operand(scope, target, is_ordered=False):
    """Of any type, but such that converting it to the accumulator's is defined."""
    weights = {"$table": 5, "$integer": 2, "fractions[$slot]": 2, "($cast_type)naturals[$slot]": 1}
    if not is_unsigned(target.type):
        weights |= {"quarters[$slot]": 2, "$cell": 1.5}
    if is_ordered:
        weights |= {"edges[$slot]": 2, "close_integers[$slot]": 5, "close_reals[$slot]": 4}
    elif is_floating(target.type):
        weights["turns[$slot]"] = 6 if "Complex" in target.type else 2
    if scope.maybe(0.04) and "Complex" not in target.type:
        return scope(f"({target.text} > $digit)")
    return scope(scope.part.pick(weights))


def _cast(scope, probability):
    return scope("($cast_type)") if scope.maybe(probability) else ""


def _update(scope, target, operator, operand):
    forms = {"S @= X;": 8, "S = S @ X;": 4, "S = X @ S;": 2, "S = C(S @ X);": 1, "S = CS @ X;": 1}
    forms |= {"S = S @ X @ X;": 0.7, "S = ($condition) ? S @ X : S;": 0.7}
    is_bitwise = operator in "&|^"
    cast = scope("($any_integer_type)" if is_bitwise else "($cast_type)")
    if "Complex" in target.type:
        forms |= {"S = CS @ X;": 6, "S = C(S @ X);": 3}
        cast = scope("($real_type)")
    return _filled(scope, scope.part.pick(forms), S=target.text, X=operand, C=cast).replace(
        "@", operator
    )


def _filled(scope, form, **texts):
    return scope("".join(texts.get(letter, letter) for letter in form))


@ACCUMULATION.add(10, is_leaf=True)
def _sum(scope):
    target = _accumulator(scope)
    return _update(scope, target, scope.one_of("+", "+", "+", "-"), _operand(scope, target))


@ACCUMULATION.add(3, is_leaf=True)
def _product(scope):
    target = _accumulator(scope)
    factors = ["(1 + ($table & 1))", "factors[$slot]"] + ["turns[$slot]"] * is_floating(target.type)
    return _update(scope, target, scope.part.pick({"*": 8, "/": 1}), scope.one_of(*factors))


@ACCUMULATION.add(3, is_leaf=True)
def _bitwise(scope):
    target = _accumulator(scope)
    if is_floating(target.type):
        return None
    return _update(scope, target, scope.one_of("&", "|", "^"), scope("$integer"))


@ACCUMULATION.add(1.5, is_leaf=True)
def _count(scope):
    target = _accumulator(scope)
    forms = ["S += !!($condition);", "S = 2 * S + $table;", "S = -S + $table;"]
    forms += ["S++;", "--S;", "++S;"] * ("Complex" not in target.type)
    return _filled(scope, scope.chance.choice(forms), S=target.text)


@ACCUMULATION.add(4, is_leaf=True)
def _logical(scope):
    """The right operand is sequenced after the left, so it may have a side effect."""
    target = _accumulator(scope)
    operator = scope.one_of("&&", "||")
    if scope.maybe(0.3):
        operand = scope.one_of("($cell = $value)", "($cell += 1)", "($sequenced_condition)")
        form = "S = S @ X;" if "[" not in target.text else "S = S @ $table;"
    else:
        # The last may divide by zero, unless the left operand spares it that.
        quotient = "(6 / naturals[$slot] $relation 2)"
        operand = scope.one_of("($condition)", "$table", "($table > 0)", quotient, quotient)
        form = scope.part.pick({"S = S @ X;": 4, "S = X @ S;": 2, "S = !S @ X;": 0.3})
    return _filled(scope, form.replace("@", operator), S=target.text, X=operand)


@ACCUMULATION.add(9, is_leaf=True)
def _extreme(scope):
    relation = scope.one_of("<", ">", "<=", ">=")
    target = _accumulator(scope, "0x7f7f7f7f" if "<" in relation else "$digit")
    if "Complex" in target.type:
        return None
    forms = {
        "if (AX R BS) S = CX;": 6,
        "if (BS Q AX) S = CX;": 2,
        "S = AX R BS ? CX : S;": 3,
        "S = BS R AX ? S : CX;": 2,
        "if (!(AX Q BS)) S = CX;": 0.5,
        "if (AX R BS) {\nS = CX;\n$effect;\n}": 0.7,
        "S = $extreme_function(BS, AX);": 3,
    }
    casts = {letter: _cast(scope, 0.15) for letter in "ABC"}
    if scope.maybe(0.2):
        casts["A"] = casts["B"] = scope.one_of("($cast_type)", "($real_type)")
    operand = _operand(scope, target, is_ordered=True)
    relations = {"R": relation, "Q": relation.translate(str.maketrans("<>", "><"))}
    return _filled(scope, scope.part.pick(forms), S=target.text, X=operand, **relations, **casts)


@define("extreme_function")
def _extreme_function(scope):
    if scope.maybe(0.5):
        scope.need("math.h")
        return scope.one_of("fmax", "fmin", "fmaxf", "fminf")
    name = scope.part.global_name("pick")
    other = scope.one_of("$cast_type#a", "$cast_type#a", "$cast_type") if scope.maybe(0.2) else ""
    body = scope.one_of("return x > y ? x : y;", "if (x < y) return x; return y;")
    head = f"static $cast_type#a {name}($cast_type#a x, {other or '$cast_type#a'} y)"
    scope.define(f"{head} {{ {body} }}")
    return name


@ACCUMULATION.add(0.5, is_leaf=True)
def _fused(scope):
    scope.need("math.h")
    return _filled(scope, "S = fma(fractions[$slot], $digit, S);", S=_accumulator(scope).text)


@ACCUMULATION.add(1.5)
def _under_own_guard(scope):
    target = _accumulator(scope)
    guard = scope.one_of("@", "!@", "@ != $digit").replace("@", target.text)
    inner = _update(scope, target, "+", _operand(scope, target))
    return f"if ({guard}) {{\n{inner if scope.maybe(0.6) else scope('$store')}\n}}"


ACCUMULATION.add(4)(lambda scope: wrapped(scope, lambda: block(scope, "fold", 1)))
ACCUMULATION.add(2)(lambda scope: scope("$fold_loop") if len(scope.frames) < 3 else None)
ACCUMULATION.forms({"$store": 1.5})
