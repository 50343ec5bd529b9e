"""Plain loops whose verdict turns on one value or one pointer, so a wrong fact about it shows.

`@` stands for that knob or pointer, and `I` for the index.
"""

from .rules import rule

_UP = "for (int I = 0; I < $hinge_bound; I++)"
_SIX = "for (int I = 0; I < 6; I++)"
_CENSUS_SHARE = 0.4
_CHAIN = "$array#a[I + 1] = $array#a[I] + 1;"
_ON_KNOB = {
    f"{_UP}\n$array#a[I + @] = $array#a[I + $guess] + 1;": 6,
    f"{_UP}\n$array#a[I + @] += $array#a[I];": 3,
    f"{_UP}\n$array[I * @] = naturals[I];": 2,
    f"{_UP}\nif (@ $relation $guess) {_CHAIN}": 3,
    f"{_UP}\n$array[@ $relation $guess ? I : 0] = naturals[I];": 1,
    f"for (int I = 0; I <= (int)@; I++)\n{_CHAIN}": 2,
    f"for (int I = @; I < 2 + $digit; I++)\n{_CHAIN}": 1,
    f"for (int I = 0; I < $hinge_bound; I += @ + 1)\n{_CHAIN}": 1,
}
_ON_POINTER = {
    f"{_UP}\n@[I] = $relative[I + $digit] + 1;": 3,
    f"{_UP}\n$relative[I + $digit] += @[I];": 2,
}

rule("hinge_bound").forms({"$size": 3, "6": 2}, is_leaf=True)
rule("guess").forms({"$digit": 5, "$size": 1}, is_leaf=True)
rule("relative").forms({"$array": 1, "$pointer_place": 1}, is_leaf=True)


def hinges(scope, kind, item):
    """A census leaves nothing to luck: one of its loops does carry a dependence."""
    if kind == "rows":
        forms = ["for (int I = 0; I < 3; I++)\n@[I][$digit] = naturals[I];"]
    elif not scope.maybe(_CENSUS_SHARE):
        forms = [scope.part.pick(_ON_KNOB if kind == "knob" else _ON_POINTER)]
    elif kind == "knob":
        forms = [f"{_SIX}\nif (@ {test}) {_CHAIN}" for test in ("< 1", "== 1", "== 2", "> 2")]
    else:
        arrays = [array.text for array in scope.known("array")[-3:]]
        forms = [f"{_SIX}\n@[I] += {array}[I];" for array in arrays]
    return [_written(scope, form, item) for form in forms]


def _written(scope, form, item):
    form = form.replace("\n", " {\n").replace("I", scope.part.local_name("i")) + "\n}"
    return scope(form.replace("@", item.text))
