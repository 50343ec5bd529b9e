"""Static loop features and parallelism verdicts for C."""

from loopfeat.api import Loop, analyze, extract, read_features
from loopfeat.errors import CompilerError, LoopfeatError, LoopfeatWarning, SourceError, UsageError
from loopfeat.version import __version__

__all__ = [
    "CompilerError",
    "Loop",
    "LoopfeatError",
    "LoopfeatWarning",
    "SourceError",
    "UsageError",
    "__version__",
    "analyze",
    "extract",
    "read_features",
]
