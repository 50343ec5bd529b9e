"""Calls of the C library, common and rare, with what they return, write and leave in `errno`."""

from .knobs import knob
from .rules import rule
from .scope import Item


def _calls(name, header, weights):
    for form, weight in weights.items():

        def write(scope, form=form):
            for needed in header.split():
                scope.need(needed)
            return scope(form)

        rule(name).add(weight, is_leaf=True)(write)


# Each returns its first pointer, and writes nothing.
_calls(
    "library_pointer",
    "string.h",
    {
        "memmove($pointer, naturals, 0)": 1,
        "memset($pointer, 0, 0)": 1,
        "mempcpy($pointer, naturals, 0)": 1,
        "memchr($pointer#p, *(unsigned char *)$pointer#p, 1)": 1,
        "memrchr($pointer#p, *(unsigned char *)$pointer#p, 1)": 0.5,
        "rawmemchr($pointer#p, *(unsigned char *)$pointer#p)": 0.5,
        'stpncpy((char *)$pointer, "", 0)': 0.7,
        'strncpy((char *)$pointer, "", 0)': 0.5,
        'memmem($pointer, 1, "", 0)': 0.5,
        "memfrob($pointer, 0)": 0.3,
        "__builtin_assume_aligned($pointer, 1)": 0.7,
    },
)
_calls("library_small", "stdlib.h", {"abs((int)$small - 1)": 2, 'atoi("1")': 0.5})
_calls("library_small", "stdlib.h", {"div($small, 2).rem": 0.5})
_calls("library_small", "string.h", {'strlen("ab" + ($small & 1))': 1})
_calls("library_small", "math.h", {"(int)floor($small * 0.5)": 1, "(int)fmin($small, 2)": 0.5})
_calls("library_small", "", {"__builtin_popcount($small)": 0.5})
_calls("library_value", "math.h", {"fabs($value)": 2, "(sqrt($table) > 1)": 2})
_calls("library_value", "math.h", {"(log($table) > 1)": 1, "ldexp($digit, $digit)": 0.5})
_calls(
    "library_value", "ctype.h", {"!isdigit(46 + $table)": 0.5, "(toupper(97 + $table) & 7)": 0.5}
)
_calls("library_value", "string.h", {"!memcmp($pointer, $pointer, sizeof($element_type))": 1})
_calls(
    "library_step",
    "string.h",
    {
        "memset($pointer + ($home), 0, ($digit + 1) * sizeof($element_type));": 2,
        "memmove($pointer + ($home), $pointer + ($stray), sizeof($element_type));": 2,
        "memcpy($pointer + ($home), &($element_type){$digit}, sizeof($element_type));": 1,
        "bzero($pointer + ($home), $digit * sizeof($element_type));": 0.5,
        "explicit_bzero($pointer + ($stray), sizeof($element_type));": 0.3,
    },
)
_calls(
    "library_step",
    "stdlib.h",
    {
        "{\n$element_type *own = calloc(2, sizeof *own);\nown[1] = $value;\n$cell = own[1];\n"
        "free(own);\n}": 1,
        "{\nunsigned seed = $index;\n$cell = rand_r(&seed) & 7;\n}": 0.5,
        "if ($table > 99) abort();": 0.5,
    },
)
_calls("library_step", "", {'printf("%d ", (int)$integer);': 0.7})
_calls("library_step", "assert.h", {"assert($table < 99);": 0.3})

# These set `errno` for some of the inputs.
_calls("may_fail", "math.h", {"(sqrt(integers[$slot]) > 1)": 2, "(log(integers[$slot]) > 1)": 1})
_calls("may_fail", "math.h", {"(exp(200 * naturals[$slot]) > 9)": 1})
_calls("may_fail", "stdlib.h", {'(strtol(&"99999999999999999999"[$table & 1], 0, 10) > 0)': 1})
_calls("failure", "errno.h", {"(errno == EDOM)": 2, "(errno == ERANGE)": 1})
_calls(
    "library_step",
    "errno.h",
    {
        "$cell = $may_fail;\n$cell += $failure;": 2,
        "errno = 0;\n$cell = $may_fail;\n$cell += $failure;": 1,
    },
)
_calls(
    "library_scene",
    "errno.h",
    {
        "errno = 0;\n$cell = $may_fail;\n$set_knob = $failure;": 2,
        "errno = 0;\n$work_loop\n$set_knob = $failure;": 0.5,
    },
)


@rule("library_scene").add(5, is_leaf=True)
def _through_an_argument(scope):
    target = scope.touch("knob", knob(scope, is_writable=True, has_address=True))
    forms = {"memset(&@, 0, sizeof @);": "string.h", "bzero(&@, sizeof @);": "string.h"}
    forms[f"memcpy(&@, &({target.type}){{$digit}}, sizeof @);"] = "string.h"
    if target.type == "int":
        forms |= {"frexp($small, &@);": "math.h", "remquo($small, 2, &@);": "math.h"}
        forms |= {'sscanf("$digit", "%d", &@);': "stdio.h"}
        forms |= {'snprintf(0, 0, "x%n", &@);': "stdio.h"}
        forms |= {"__builtin_add_overflow($digit, $digit, &@);": "stddef.h"}
        forms |= {"__sync_fetch_and_or(&@, 1);": "stddef.h"}
        forms |= {'__asm__("movl %1, %0" : "=r"(@) : "r"($digit));': "stddef.h"}
    form = scope.chance.choice(list(forms))
    scope.need(forms[form])
    return scope(form.replace("@", target.text))


@rule("library_scene").add(1.5, is_leaf=True)
def _with_a_callback(scope):
    knobs = scope.known("knob", is_writable=True, is_lasting=True)
    if not knobs:
        return None
    target, name = (
        scope.touch("knob", scope.chance.choice(knobs)),
        scope.part.global_name("compare"),
    )
    head = f"static int {name}(const void *one, const void *other)"
    scope.define(f"{head} {{ {target.text} = $digit; return 0; }}")
    scope.need("stdlib.h")
    arguments = f"(int[2]){{0}}, 2, sizeof(int), {name}"
    return scope.one_of(f"qsort({arguments});", f"bsearch(naturals, {arguments});")


@rule("library_scene").add(1.5, is_leaf=True)
def _end_of_a_number(scope):
    """A pointer that comes back through an argument. Zero bytes hold no digits."""
    if scope.is_helper or scope.restricted:
        return None
    name, base = scope.part.local_name("end"), scope.part.local_name("b")
    scope.need("stdlib.h")
    scope.declare(f"$element_type {base}[320] = {{0}};")
    call = scope.chance.choice(["strtol(@, 10)", "strtod(@)", "strtoull(@, 8)", "strtold(@)"])
    call = call.replace("@", f"(char *)({base} + $margin), &{name}")
    scope.declare(f"char *{name}; {call};")
    scope.observe(f"fold({base}, sizeof {base});")
    scope.add("array", Item(base))
    scope.add("pointer", Item(scope(f"(($element_type *){name})"), is_writable=False))
    return scope("$work_loop") if len(scope.frames) < 2 else ";"


@rule("library_scene").add(0.5, is_leaf=True)
def _long_jump(scope):
    """Only what has static storage keeps its value across one."""
    knobs = scope.known("knob", is_writable=True, is_lasting=True)
    if not knobs or scope.frames:
        return None
    name, target = scope.part.global_name("back"), scope.touch("knob", scope.chance.choice(knobs))
    scope.need("setjmp.h")
    scope.define(f"static jmp_buf {name};")
    return scope(f"if (!setjmp({name})) {{\n{target.text} = $digit;\nlongjmp({name}, 1);\n}}")
