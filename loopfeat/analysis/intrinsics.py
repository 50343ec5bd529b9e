"""SIMD intrinsics. Our headers say what they do, and make their loads and stores plain ones."""

from loopfeat.ir import nodes as ir
from loopfeat.ir.types import VectorType


def is_register_only(function: ir.Callable) -> bool:
    """Whether a system header declares it to compute on vectors, and to do nothing else."""
    if not function.is_system or "const" not in function.attributes:
        return False
    signature = (function.type.returns, *(function.type.parameters or ()))
    return any(isinstance(type_, VectorType) for type_ in signature)
