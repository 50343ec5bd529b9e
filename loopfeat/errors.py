"""The errors and the warning that loopfeat raises."""


class LoopfeatError(Exception):
    """The base of every error that loopfeat raises."""


class SourceError(LoopfeatError):
    """One input could not be read as C. The message starts with its place."""


class UsageError(LoopfeatError):
    """An argument or a setting is wrong."""


class CompilerError(LoopfeatError):
    """The C compiler is missing or cannot be run."""


class OutputError(LoopfeatError):
    """The result could not be written."""


class ProgramError(LoopfeatError):
    """The user's program could not be built, or its run failed."""


class LoopfeatWarning(UserWarning):
    """The work went on with a guess, or without one of several files."""


def how_to_install(extra: str) -> str:
    return f"install the extra loopfeat[{extra}], with `pip install '.[{extra}]'` in a checkout"
