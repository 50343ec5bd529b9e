"""The one table of what library functions do."""

import enum
import re
from functools import partial

from loopfeat.analysis.intrinsics import is_register_only
from loopfeat.declaring import frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import (
    ComplexType,
    FloatType,
    PointerType,
    may_hold_pointer,
)
from loopfeat.ir.walk import as_written, is_string, without_conversions


class SideEffect(enum.Enum):
    """An effect, other than on the program's own memory, that orders a loop's iterations."""

    INPUT_OUTPUT = "does I/O"
    HIDDEN_STATE = "changes state inside the C library"
    ENVIRONMENT = "uses state inside the C library"
    ERRNO = "may be set by any call of the C library"
    ALLOCATION = "allocates or frees memory"
    EXIT = "may end the program"
    VOLATILE = "is volatile or atomic"
    PERHAPS_VOLATILE = "may be volatile, as its declaration is not known in full"
    ASSEMBLY = "is assembly, has a cleanup handler, or may be a macro that assigns"
    UNORDERED = "depends on an order of evaluation that C leaves open"
    UNKNOWN_CALL = "calls code that is not visible"
    UNREADABLE = "could not be parsed"
    GOTO_CYCLE = "is jumped to from later code, or from outside the loop"


WITH_STATE = (SideEffect.INPUT_OUTPUT, SideEffect.HIDDEN_STATE, SideEffect.ENVIRONMENT)


class Result(enum.Enum):
    """What it returns, where the analysis follows that."""

    FIRST_ARGUMENT = enum.auto()
    ABS = enum.auto()
    MIN = enum.auto()
    MAX = enum.auto()
    MULTIPLY_ADD = enum.auto()
    NEXT_VARARG = enum.auto()


class PointerFlow(enum.Enum):
    """What it does with pointers, where that is not to copy what it reads to where it writes."""

    FILLS = enum.auto()
    ALLOCATES = enum.auto()
    FREES = enum.auto()
    ALLOCATES_INTO = enum.auto()
    REALLOCATES = enum.auto()
    # It stores where the number that it has read ends.
    END_POINTER = enum.auto()
    VARARGS = enum.auto()


class Role(enum.Enum):
    """What the function is for. The role of a row that is not modelled supports no verdict."""

    MATH = enum.auto()
    PRINTS_TO_MEMORY = enum.auto()
    SETJMP = enum.auto()
    QUICK_EXIT = enum.auto()
    CONTEXT_SWITCH = enum.auto()
    STARTS_THREAD = enum.auto()
    THREAD_ID = enum.auto()
    REPORTS_ERRNO = enum.auto()
    SIGNALS = enum.auto()


@frozen_value
class LibraryFunction:
    """Positions are those of arguments. `writes_from` covers that argument and all later ones."""

    side_effect: SideEffect | None = None
    reads: tuple[int, ...] = ()
    writes: tuple[int, ...] = ()
    writes_from: int | None = None
    # How many bytes it touches: the value of an argument, or one element, or else not known.
    length: int | None = None
    touches_one: bool = False
    # Whether it may touch only some of those bytes, whichever they are.
    may_stop_short: bool = False
    # The argument into whose object its result points.
    returns_into: int | None = None
    returns_fresh: bool = False
    # Whether it gives back a pointer that some earlier call was handed.
    returns_kept: bool = False
    # Its printf format, whose %n writes through a later argument.
    format_at: int | None = None
    # Its comparison function, which follows an array, a count and the size of an element.
    compares_at: int | None = None
    result: Result | None = None
    pointer_flow: PointerFlow | None = None
    role: Role | None = None
    # If not given, a function sets `errno` if it takes or gives floating-point values.
    sets_errno: bool | None = None
    # If not, the row gives only the two fields above, and a call is one of unknown code.
    is_modelled: bool = True

    def written(self, call: ir.Call) -> list[int]:
        count = len(call.arguments)
        rest = range(self.writes_from, count) if self.writes_from is not None else ()
        at = count if self.format_at is None else self.format_at
        later = range(at + 1, count) if at < count and _may_count(call.arguments[at]) else ()
        counters = [p for p in later if may_point_at_counter(call.arguments[p])]
        return [position for position in (*self.writes, *rest, *counters) if position < count]

    def read(self, call: ir.Call) -> list[int]:
        count = len(call.arguments)
        printed = range(self.format_at + 1, count) if self.format_at is not None else ()
        return [position for position in dict.fromkeys([*self.reads, *printed]) if position < count]

    def only_formats(self, call: ir.Call) -> bool:
        """Whether all that it does is to write what it reads from its arguments into the first."""
        formats = call.arguments[self.format_at or 0 :][:1]
        is_plain = (
            formats and not _may_count(formats[0]) and not _ERRNO.search(formats[0].span.text)
        )
        return self.role is Role.PRINTS_TO_MEMORY and bool(is_plain)

    def hides_access(self, call: ir.Call, position: int) -> bool:
        """Whether it may touch the program's memory through an argument, unrecorded."""
        argument = call.arguments[position]
        if self.side_effect is None or not isinstance(argument.type, PointerType):
            return False
        if self.side_effect is SideEffect.INPUT_OUTPUT and position in self.reads + self.writes:
            return False
        if self.side_effect is SideEffect.ALLOCATION and not self.reads:
            return False
        target = as_written(argument).type
        record = getattr(getattr(target, "target", None), "record", None)
        is_stream = record is not None and "FILE" in record.tag.upper()
        return not (is_stream or is_string(argument) or isinstance(argument, ir.Constant))

    @property
    def has_state(self) -> bool:
        """Whether it may write through a pointer that the library was handed earlier."""
        return self.side_effect in WITH_STATE

    @property
    def is_pure(self) -> bool:
        return self.side_effect is None and not self.writes and self.writes_from is None


def may_point_at_counter(argument: ir.Expr) -> bool:
    """Whether the format `%n` could write through it. Its type may have been cast on."""
    return may_hold_pointer(argument.type) and not is_string(argument)


def _may_count(format_: ir.Expr) -> bool:
    """Only a literal that plainly has no `%n` is sure not to."""
    strings = _strings_in(format_)
    return not (is_string(format_) and strings and _PLAIN_FORMAT.fullmatch("".join(strings)))


def _strings_in(format_: ir.Expr) -> list[str]:
    """Nothing if one is wide, as its bytes are not its letters."""
    tokens = without_conversions(format_).span.tokens
    parts = [token.value.partition('"') for token in tokens if token.value.endswith('"')]
    is_narrow = all(prefix in ("", "u8") for prefix, _, _ in parts)
    return [text[:-1] for _, _, text in parts if is_narrow]


_ERRNO = re.compile(r"%[^%diouxXeEfFgGaAcsp]*m")
_PLAIN_FORMAT = re.compile(
    r"""(?:[^%\\]|\\[nrt"'\\]|%[-+ #\d.*$'hlLjzt]*+[diouxXeEfFgGaAcspm%])*+"""
)
_MATH = """acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fdim
fmod hypot ilogb j0 j1 jn ldexp llrint llround log log10 log1p log2 logb lrint lround nearbyint
nextafter nexttoward pow remainder rint scalbln scalbn sin sinh sqrt tan tanh tgamma y0 y1 yn cabs
cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj creal csin
csinh csqrt ctan ctanh powi"""
_ARITHMETIC = """imaxabs div ldiv lldiv difftime htonl htons ntohl ntohs isalnum isalpha isascii
isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower toupper
toascii towlower towupper ffs ffsl ffsll"""
_SYSTEM_CALLS = """stat fstat lstat freopen fdopen pclose popen opendir mkdir unlink mmap munmap
execl execle execlp execv execve execvp execvpe pipe dup dup2 socket bind listen accept connect
send recv ioctl fcntl getline wait waitpid"""
_PURE_BUILTIN = re.compile(
    r"__builtin_(is\w+|signbit\w*|fpclassify|bswap\d+|(clz|ctz|clrsb|popcount|parity)l*"
    r"|complex|shuffle\w*|convertvector|prefetch)"
)
_IO, _STATE, _HEAP = SideEffect.INPUT_OUTPUT, SideEffect.HIDDEN_STATE, SideEffect.ALLOCATION
_RETURNS_TWICE = re.compile(r"_*(builtin_)?((sig)?setjmp(3|ex)?|vfork|(get|swap)context)")
# The names that C reserves, and the functions that keep a pointer, even if a file declares them.
_RESERVED = re.compile(
    r"(str|stp|w?mem|wcs|__builtin_+)[a-z]\w*|open_w?memstream|fmemopen|fopencookie|funopen"
    r"|setv?buf(fer)?|(init|set)state|putenv|register_printf_\w+"
)
_INSTALLS_HANDLER = re.compile(r"(bsd_|_*sysv_|s)?signal|_*sig(action|set|vec)")
_ERRNO_FUNCTIONS = ("__errno_location", "__error", "__errno", "_errno")


def _with_precisions(names: str) -> str:
    return " ".join(name + suffix for name in names.split() for suffix in ("", "f", "l"))


_Row, _Unmodelled = LibraryFunction, partial(LibraryFunction, is_modelled=False)
_Filling = partial(_Row, writes=(0,), length=2, returns_into=0, result=Result.FIRST_ARGUMENT)
_Printing = partial(
    _Row, SideEffect.ENVIRONMENT, writes=(0,), role=Role.PRINTS_TO_MEMORY, sets_errno=True
)
_ENTRIES = {
    _with_precisions(_MATH) + " " + _ARITHMETIC: _Row(),
    _with_precisions("fabs floor ceil round trunc copysign"): _Row(sets_errno=False),
    _with_precisions("fmin"): _Row(result=Result.MIN, sets_errno=False),
    _with_precisions("fmax"): _Row(result=Result.MAX, sets_errno=False),
    _with_precisions("fma"): _Row(result=Result.MULTIPLY_ADD),
    "abs labs llabs": _Row(result=Result.ABS),
    _with_precisions("frexp modf"): _Row(writes=(1,), touches_one=True),
    _with_precisions("sincos"): _Row(writes=(1, 2), touches_one=True),
    _with_precisions("remquo"): _Row(writes=(2,), touches_one=True, may_stop_short=True),
    "add_overflow sub_overflow mul_overflow": _Row(writes=(2,), touches_one=True),
    "rand_r": _Row(reads=(0,), writes=(0,), touches_one=True),
    "memcpy memmove": _Filling(reads=(1,)),
    "memset": _Filling(pointer_flow=PointerFlow.FILLS),
    "mempcpy": _Row(reads=(1,), writes=(0,), length=2, returns_into=0),
    "strtok strtok_r": _Row(_STATE, writes_from=0, returns_kept=True, sets_errno=True),
    "bsearch": _Row(SideEffect.UNKNOWN_CALL, returns_into=1, compares_at=4),
    "qsort": _Row(SideEffect.UNKNOWN_CALL, reads=(0,), writes=(0,), compares_at=3),
    "atexit signal": _Row(SideEffect.UNKNOWN_CALL),
    "pthread_create thrd_create": _Row(
        SideEffect.UNKNOWN_CALL, writes=(0,), role=Role.STARTS_THREAD
    ),
    "bzero": _Row(writes=(0,), length=1),
    "memcmp strncmp strncasecmp": _Row(reads=(0, 1), length=2, may_stop_short=True),
    "memchr memrchr": _Row(reads=(0,), length=2, may_stop_short=True, returns_into=0),
    "strnlen": _Row(reads=(0,), length=1, may_stop_short=True),
    "strncpy": _Row(reads=(1,), writes=(0,), length=2, may_stop_short=True, returns_into=0),
    "strlen wcslen": _Row(reads=(0,)),
    "atoi atol atoll atof": _Row(reads=(0,), sets_errno=True),
    "strcoll": _Row(reads=(0, 1), sets_errno=True),
    "strcmp strcasecmp strspn strcspn wcscmp": _Row(reads=(0, 1)),
    "strchr strrchr": _Row(reads=(0,), returns_into=0),
    "strstr strpbrk": _Row(reads=(0, 1), returns_into=0),
    "strcpy stpcpy": _Row(reads=(1,), writes=(0,), returns_into=0),
    "strcat strncat": _Row(reads=(0, 1), writes=(0,), returns_into=0),
    "strtol strtoll strtoul strtoull strtod strtof strtold": _Row(
        reads=(0,),
        writes=(1,),
        returns_into=0,
        pointer_flow=PointerFlow.END_POINTER,
        sets_errno=True,
    ),
    "malloc calloc aligned_alloc memalign valloc": _Row(
        _HEAP, returns_fresh=True, pointer_flow=PointerFlow.ALLOCATES
    ),
    "alloca": _Row(_HEAP, returns_fresh=True, sets_errno=False),
    "strdup strndup": _Row(_HEAP, reads=(0,), returns_fresh=True),
    "realloc": _Row(
        _HEAP, reads=(0,), returns_fresh=True, returns_into=0, pointer_flow=PointerFlow.REALLOCATES
    ),
    "posix_memalign": _Row(_HEAP, writes=(0,), pointer_flow=PointerFlow.ALLOCATES_INTO),
    "free": _Row(_HEAP, pointer_flow=PointerFlow.FREES),
    "printf": _Row(_IO, format_at=0),
    "fprintf dprintf": _Row(_IO, format_at=1),
    "fwrite": _Row(_IO, reads=(0,)),
    "write": _Row(_IO, reads=(1,), length=2, may_stop_short=True),
    "read": _Row(_IO, writes=(1,), length=2, may_stop_short=True),
    """vprintf vfprintf puts fputs putchar putc fputc fflush getchar getc fgetc fopen fclose open
    close fseek ftell rewind lseek remove rename usleep""": _Row(_IO),
    "feof ferror ungetc sleep": _Row(_IO, sets_errno=False),
    "perror": _Row(_IO, role=Role.REPORTS_ERRNO),
    "scanf": _Row(_IO, writes_from=1),
    "fscanf": _Row(_IO, writes_from=2),
    "fread fgets": _Row(_IO, writes=(0,), returns_into=0),
    "vsprintf": _Row(SideEffect.ENVIRONMENT, writes=(0,), format_at=1),
    "sprintf": _Printing(format_at=1),
    "vsnprintf": _Row(SideEffect.ENVIRONMENT, writes=(0,), format_at=2),
    "snprintf": _Printing(format_at=2, length=1, may_stop_short=True),
    "sscanf": _Row(SideEffect.ENVIRONMENT, reads=(0,), writes_from=2),
    """rand srand random srandom drand48 lrand48 mrand48 srand48 clock omp_get_wtime
    omp_set_num_threads""": _Row(_STATE),
    "getenv strerror omp_get_num_threads omp_get_max_threads": _Row(SideEffect.ENVIRONMENT),
    "omp_get_thread_num": _Row(SideEffect.ENVIRONMENT, role=Role.THREAD_ID),
    "time gettimeofday clock_gettime": _Row(_STATE, writes_from=0),
    "va_start va_end va_copy": _Row(_STATE, writes_from=0, pointer_flow=PointerFlow.VARARGS),
    "va_arg": _Row(
        _STATE, writes_from=0, pointer_flow=PointerFlow.VARARGS, result=Result.NEXT_VARARG
    ),
    "exit abort __assert_fail longjmp trap unreachable": _Row(SideEffect.EXIT),
    "_Exit _exit quick_exit": _Row(SideEffect.EXIT, role=Role.QUICK_EXIT),
    # It writes `signgam`.
    _with_precisions("lgamma"): _Unmodelled(role=Role.MATH),
    "setjmp _setjmp sigsetjmp __sigsetjmp": _Unmodelled(role=Role.SETJMP),
    "swapcontext setcontext": _Unmodelled(role=Role.CONTEXT_SWITCH),
    "err verr warn vwarn": _Unmodelled(role=Role.REPORTS_ERRNO),
    "raise kill pthread_kill sigqueue": _Unmodelled(role=Role.SIGNALS),
    "fork": _Unmodelled(role=Role.STARTS_THREAD, sets_errno=True),
    _SYSTEM_CALLS: _Unmodelled(sets_errno=True),
}
_BY_NAME = {name: entry for names, entry in _ENTRIES.items() for name in names.split()}
_ATOMIC = LibraryFunction(SideEffect.VOLATILE, writes_from=0)


def library_function(function: ir.Callable | None) -> LibraryFunction | None:
    """A program's own function of the same name is not the library's."""
    if function is None or function.definition is not None or function.is_static:
        return None
    name = function.name
    if "alias" in function.attributes:
        return None
    if name.startswith(("__atomic_", "__sync_")):
        return _ATOMIC
    if _PURE_BUILTIN.fullmatch(name) or is_register_only(function):
        return LibraryFunction()
    short = name.removeprefix("__builtin_")
    if short == name and short.endswith(("trap", "unreachable", "_overflow", "powi")):
        return None
    entry = _BY_NAME.get(short)
    return entry if entry and entry.is_modelled and _fits_declaration(entry, function) else None


def _fits_declaration(entry: LibraryFunction, function: ir.Callable) -> bool:
    """Another file's own `y1(double *)` takes a pointer that the library's has no use for."""
    if function.is_namesake:
        return False
    is_trusted = function.is_system or entry.side_effect is not None
    return is_trusted or all(
        position in (*entry.reads, *entry.writes)
        for position, type_ in enumerate(function.type.parameters or ())
        if may_hold_pointer(type_)
    )


def may_be_library(function: ir.Callable) -> bool:
    is_reserved = function.name in _BY_NAME or bool(_RESERVED.fullmatch(function.name))
    is_known = function.is_system or function.is_undeclared or is_reserved
    is_known |= "alias" in function.attributes
    return function.definition is None and is_known


def installs_signal_handler(function: ir.Callable) -> bool:
    return function.definition is None and bool(_INSTALLS_HANDLER.fullmatch(function.name))


def declared_pure(function: ir.Callable | None) -> bool:
    return function is not None and not function.attributes.isdisjoint(("const", "pure"))


def returns_twice(function: ir.Callable | None) -> bool:
    return function is not None and bool(
        "returns_twice" in function.attributes or _RETURNS_TWICE.fullmatch(function.name)
    )


def role_of(function: ir.Callable | None) -> Role | None:
    """By its name alone: a program may stand in for `omp_get_thread_num`."""
    entry = function and _BY_NAME.get(function.name)
    return entry.role if entry else None


def is_arithmetic(call: ir.Call) -> bool:
    """Whether its result follows from its arguments' values alone."""
    entry = library_function(call.function)
    return entry is not None and entry.is_pure and not entry.reads


def result_of(call: ir.Call) -> Result | None:
    entry = library_function(call.function)
    return entry.result if entry else None


def pointer_flow_of(call: ir.Call) -> PointerFlow | None:
    entry = library_function(call.function)
    return entry.pointer_flow if entry else None


def may_set_errno(function: ir.Callable, call: ir.Call) -> bool:
    """Of the library's functions, only those on integers and plain bytes are sure not to."""
    entry = library_function(function)
    if entry and entry.sets_errno is not None:
        return entry.sets_errno
    if entry and entry.side_effect is _HEAP:
        return entry.pointer_flow is not PointerFlow.FREES
    return any(isinstance(e.type, (FloatType, ComplexType)) for e in (call, *call.arguments))


def can_fail(function: ir.Callable) -> bool:
    """Whether programs look at `errno` to learn why it failed."""
    if entry := library_function(function):
        return entry.side_effect in (_IO, _HEAP) and entry.sets_errno is not False
    row = _BY_NAME.get(function.name)
    return row is not None and not row.is_modelled and bool(row.sets_errno)


def is_errno(place: ir.Place) -> bool:
    """As our headers spell it, or as a system's do."""
    if isinstance(place, ir.Named):
        return place.variable.name == "errno" and place.variable.storage is ir.Storage.EXTERNAL
    call = place.pointer if isinstance(place, ir.Pointee) else None
    return isinstance(call, ir.Call) and locates_errno(call)


def locates_errno(call: ir.Call) -> bool:
    return call.function is not None and call.function.name in _ERRNO_FUNCTIONS


def library_name(call: ir.Call) -> str:
    function = call.function
    is_library = function is not None and library_function(function) is not None
    return function.name.removeprefix("__builtin_") if function and is_library else ""


def never_returns(function: ir.Callable | None) -> bool:
    entry = library_function(function)
    is_declared = function is not None and "noreturn" in function.attributes
    return is_declared or (entry is not None and entry.side_effect is SideEffect.EXIT)
