"""Static loop features and parallelism verdicts for C."""

# Nothing is imported yet, not even `typing`: the command must first get ready for Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from loopfeat.api import Loop, analyze, extract, read_features
    from loopfeat.errors import (
        CompilerError,
        LoopfeatError,
        LoopfeatWarning,
        SourceError,
        UsageError,
    )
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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'loopfeat' has no attribute '{name}'")
        from loopfeat import api, errors, version

        return next(getattr(home, name) for home in (version, errors, api) if hasattr(home, name))

    def __dir__() -> list[str]:
        return [*{*globals(), *__all__}]
