"""Static loop features and parallelism verdicts for C."""

# Nothing is imported yet, not even `typing`: the command must first get ready for Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from loopfeat.api import Loop, analyze, extract, read_features
    from loopfeat.api.running import (
        find_phases,
        measure,
        measure_scaling,
        profile_locks,
        simulate_cache,
        tune,
    )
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
    "find_phases",
    "measure",
    "measure_scaling",
    "profile_locks",
    "read_features",
    "simulate_cache",
    "tune",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'loopfeat' has no attribute '{name}'")
        from loopfeat import api, errors, version
        from loopfeat.api import running

        homes = (version, errors, api, running)
        return next(getattr(home, name) for home in homes if hasattr(home, name))

    def __dir__() -> list[str]:
        return [*{*globals(), *__all__}]
