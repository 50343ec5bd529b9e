"""SIMD intrinsics. Our headers say what they do, and make their loads and stores plain ones."""

import re

from loopfeat.ir import nodes as ir
from loopfeat.ir.types import VectorType

# By the number of arguments. On x86 an integer vector's type does not tell its lanes' width.
_SUMS = (
    (2, re.compile(r"_mm\d*_add_p[sd]|vaddq?_[suf]\d+"), (0, 1)),
    (2, re.compile(r"_mm\d*_sub_p[sd]|vsubq?_[suf]\d+"), (0,)),
    (3, re.compile(r"_mm\d*_fn?madd_p[sd]"), (2,)),
    (3, re.compile(r"v(fm[as]|ml[as])q?(_n)?_[suf]\d+"), (0,)),
)


def is_register_only(function: ir.Callable) -> bool:
    """Whether a system header declares it to compute on vectors, and to do nothing else."""
    if not function.is_system or "const" not in function.attributes:
        return False
    signature = (function.type.returns, *(function.type.parameters or ()))
    return any(isinstance(type_, VectorType) for type_ in signature)


def summands_of(name: str, count: int) -> tuple[int, ...]:
    """The arguments to which an intrinsic only adds, lane by lane, what the others give."""
    return next((at for n, names, at in _SUMS if n == count and names.fullmatch(name)), ())
