"""Expressions. Only `effect` and the rules named `sequenced_*` have side effects."""

from .rules import define, rule
from .scalars import is_floating

SMALL, INTEGER, VALUE = rule("small"), rule("integer"), rule("value")
CONDITION, EFFECT = rule("condition"), rule("effect")

define("size")(lambda scope: scope.chance.choice(scope.sizes))
define("index")(lambda scope: scope.frames[-1].index if scope.frames else scope("$digit"))
rule("relation").forms({"<": 3, ">": 3, "<=": 2, ">=": 2, "==": 2, "!=": 2}, is_leaf=True)


@define("outer_index")
def _outer_index(scope):
    others = [frame.index for frame in scope.frames[:-1] if not frame.is_wide]
    return scope.chance.choice(others) if others else scope("$digit")


@define("slot")
def _slot(scope):
    """A subscript for the prelude's tables."""
    if scope.frames and scope.frames[-1].is_wide:
        return scope("$index & 15")
    return scope.part.pick({"@": 6, "@ + 1": 1, "@ + 5": 1}).replace("@", scope("$index"))


rule("table").forms({"naturals[$slot]": 3, "integers[$slot]": 2}, is_leaf=True)

# From 0 to about 8.
SMALL.forms({"$digit": 8, "$size": 2}, is_leaf=True)
SMALL.add(10, is_leaf=True)(
    lambda scope: scope("$knob") if scope.known("knob") or not scope.is_at_top else None
)
SMALL.forms(
    {
        "($small + $small)": 1.5,
        "($small#a > 0 ? $small#a - 1 : 0)": 0.3,
        "($small * $digit)": 0.4,
        "($small / 2)": 0.5,
        "($small % 3)": 0.5,
        "($small >> 1)": 0.3,
        "(1 << ($small & 1))": 0.2,
        "($small & $small)": 0.4,
        "($small | $digit)": 0.3,
        "($small ^ 1)": 0.5,
        "(~$small & 3)": 0.2,
        "(-$small & 3)": 0.2,
        "(!$small)": 0.6,
        "($condition)": 0.7,
        "($condition ? $small : $small)": 1.2,
        "($small ?: $digit)": 0.3,
        "($small#a < $small#b ? $small#a : $small#b)": 0.5,
        "(($any_integer_type)$small)": 1,
        "((unsigned char)($small + 255) & 3)": 0.2,
        "((unsigned char)($small + 256))": 0.2,
        "((int)($small * 0.5))": 0.3,
        "((int)($real_type)$small)": 0.2,
        "((void)0, $small)": 0.2,
        "({ $integer_type held = $digit; held + $small; })": 0.3,
        "((int[]){$small, $small}[$small & 1])": 0.3,
        "((struct { int x, y; }){.y = $small}.y)": 0.15,
        "(sizeof($integer_type) / 4)": 0.2,
        "(sizeof(char[$size + 1]) - 1)": 0.15,
        "(_Alignof(short) - 1)": 0.05,
        "_Generic(+$knob, int: $digit, unsigned: $digit, default: $digit)": 0.15,
        "__builtin_expect($small, 0)": 0.15,
        "__builtin_choose_expr($digit, $small, $small)": 0.1,
        "('b' - 'a')": 0.1,
        '("\\1\\0\\2"[$small & 3])': 0.15,
        "($table & 3)": 0.5,
        "$small_call": 1,
        "$library_small": 0.4,
    }
)

INTEGER.forms({"$table": 6, "$index": 3, "$small": 2}, is_leaf=True)
INTEGER.forms(
    {
        "($integer + $integer)": 1,
        "($integer - $integer)": 0.7,
        "($integer * $small)": 0.5,
        "($integer / ($digit + 1))": 0.3,
        "($integer % 5)": 0.3,
        "($integer & $integer)": 0.2,
        "($integer | $integer)": 0.2,
        "($integer ^ $integer)": 0.3,
        "(($integer & 7) << $digit)": 0.2,
        "($integer >> $digit)": 0.2,
        "(~$integer)": 0.1,
        "(($any_integer_type)naturals[$slot])": 0.5,
        "((int)$cell)": 0.7,
    }
)

VALUE.forms({"$cell": 10, "$integer": 5}, is_leaf=True)
VALUE.forms(
    {
        "($value + $value)": 5,
        "($value - $value)": 1,
        "($value * $digit)": 1,
        "(-$value)": 0.3,
        "($condition ? $value : $value)": 0.8,
        "(($element_type)$value)": 0.4,
        "$value_call": 0.8,
        "$library_value": 0.3,
    }
)


@VALUE.add(25, is_leaf=True)
def _temporary(scope):
    return scope.chance.choice(scope.temporaries) if scope.temporaries else None


@VALUE.add(3, is_leaf=True)
def _real(scope):
    return scope("quarters[$slot]") if is_floating(scope.part.element) else None


CONDITION.forms(
    {
        "$knob": 2,
        "!$knob": 1,
        "$knob $relation $digit": 4,
        "$size $relation $digit": 2,
        "$table $relation $digit": 3,
        "$table & 1": 1,
    },
    is_leaf=True,
)
CONDITION.forms(
    {
        "$small $relation $small": 2,
        "$value $relation $digit": 0.7,
        "($condition) && ($condition)": 1,
        "($condition) || ($condition)": 1,
        "!($condition)": 0.5,
        "$pointer == $pointer": 0.2,
        "$knob - $digit $relation $size": 0.4,
    }
)


@CONDITION.add(7, is_leaf=True)
def _on_index(scope):
    forms = ("$index $relation $small", "$index $relation $small", "$index % 2", "$index == n - 1")
    return scope.one_of(*forms) if scope.frames else None


@rule("guard").add(3, is_leaf=True)
def _new_guard(scope):
    scope.conditions.append(scope("$condition"))
    return scope.conditions[-1] if scope.maybe(0.9) else scope("$sequenced_condition")


@rule("guard").add(2, is_leaf=True)
def _earlier_guard(scope):
    """What it reads may have changed since."""
    if not scope.conditions:
        return None
    return scope.one_of("@", "@", "!(@)").replace("@", scope.chance.choice(scope.conditions))


@define("knob_value")
def _knob_value(scope):
    is_narrow = scope.frames and not scope.frames[-1].is_wide
    return scope("$index" if is_narrow and scope.maybe(0.25) else "$start_value")


EFFECT.forms(
    {
        "$set_knob = $knob_value": 14,
        "$set_knob++": 2,
        "++$set_knob": 1,
        "$set_knob += $digit": 1.5,
        "$set_knob ^= 1": 1,
        "$set_knob#k = !$set_knob#k": 0.5,
        "$set_knob#k = 1 - ($set_knob#k & 1)": 0.3,
        "$set_knob#k > 0 && $set_knob#k--": 0.7,
        "$set_knob &= $small": 0.3,
        "$set_knob |= $digit": 0.4,
        "$set_knob *= $digit": 0.3,
        "$set_knob /= 2": 0.3,
        "$set_knob %= 2": 0.2,
        "$set_knob >>= 1": 0.2,
        "$set_knob <<= 1": 0.2,
        "$set_knob -= 0": 0.1,
    },
    is_leaf=True,
)
EFFECT.forms(
    {
        "$effect_call": 3,
        "($effect), ($effect)": 0.7,
        "($condition) && ($effect)": 1,
        "($condition) || ($effect)": 0.5,
        "($condition) ? ($effect) : ($effect)": 0.5,
        "({ $effect; $small; })": 0.5,
        "sizeof(char[1 + !($effect)])": 0.1,
        "sizeof(($effect) + 0)": 0.1,
    }
)
rule("sequenced_condition").forms(
    {
        "(($effect), $condition)": 2,
        "($effect)": 2,
        "($effect) $relation $digit": 1,
        "($condition) && ($effect)": 1,
        "($effect) || ($condition)": 0.5,
    },
    is_leaf=True,
)
