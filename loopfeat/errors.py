"""The errors and the warning that loopfeat raises."""

import traceback
from types import FrameType

IS_A_BUG = "which is a bug"


class LoopfeatError(Exception):
    """The base of every error that loopfeat raises."""


class SourceError(LoopfeatError):
    """One input could not be read as C. The message starts with its place."""


class MalformedSourceError(SourceError):
    """An input has a syntax error, where the command allows none."""


class UsageError(LoopfeatError):
    """An argument or a setting is wrong."""


class CompilerError(LoopfeatError):
    """The C compiler is missing or cannot be run."""


class OutputError(LoopfeatError):
    """The result could not be written."""


class ProgramError(LoopfeatError):
    """The user's program could not be built, or its run failed."""


class ProgramTimeoutError(ProgramError):
    """The user's program ran for longer than it was allowed."""


class LoopfeatWarning(UserWarning):
    """The work went on with a guess, or without one of several files."""


def as_bug(error: BaseException) -> str:
    """The kind of error and where it arose. Its own text may spell out a whole program."""
    frames = list(traceback.walk_tb(error.__traceback__))
    ours = [(f.f_globals["__name__"], line) for f, line in frames if _is_ours(f)]
    place = " in {}, line {}".format(*ours[-1]) if ours else ""
    return f"{IS_A_BUG}: {type(error).__name__}{place}"


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("loopfeat.")


def how_to_install(extra: str) -> str:
    return f"install the extra loopfeat[{extra}], with `pip install '.[{extra}]'` in a checkout"
