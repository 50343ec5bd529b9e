"""Finding the C compiler, and running its preprocessor within limits."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from loopfeat import limits
from loopfeat.declaring import frozen_value
from loopfeat.errors import CompilerError, SourceError, how_to_install
from loopfeat.parent_death import end_when_closed

# What decides which preprocessor runs, and what it writes.
VARIABLES = (
    *("CC", "PATH", "CPATH", "C_INCLUDE_PATH"),
    *("COMPILER_PATH", "GCC_EXEC_PREFIX", "SOURCE_DATE_EPOCH"),
)
# The preprocessor runs in another folder, so the search paths become flags. The rest write files.
_WITHHELD_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES")
_IN_PLACE_OF_CC: ContextVar[str] = ContextVar("compiler", default="")
_SHELL_BLOCK = 512
_WITH_LIMITS = (
    f"ulimit -v {limits.PREPROCESSOR_MEMORY // 1024} 2>/dev/null; "
    f"ulimit -f {limits.PREPROCESSED_BYTES // _SHELL_BLOCK + 1} 2>/dev/null; "
    'ulimit -c 0; exec "$@"'
)


@frozen_value
class Run:
    succeeded: bool
    output: str
    messages: str


def find_compiler() -> tuple[str, ...]:
    chosen = _IN_PLACE_OF_CC.get() or os.environ.get("CC", "").strip()
    return _find_compiler(chosen, os.environ.get("PATH"))


@contextmanager
def using_compiler(command: str) -> Iterator[None]:
    """As if `CC` were this, but the programs that we start keep their environment."""
    token = _IN_PLACE_OF_CC.set(command)
    try:
        yield
    finally:
        _IN_PLACE_OF_CC.reset(token)


@cache
def _find_compiler(chosen: str, search_path: str | None) -> tuple[str, ...]:
    if chosen:
        try:
            program, *flags = [chosen] if os.path.isfile(chosen) else shlex.split(chosen)
        except ValueError as error:
            raise CompilerError(f"CC is not a command: {error}") from None
        found = shutil.which(program, path=search_path)
        if found is None:
            raise CompilerError(f"the C preprocessor that CC names, '{program}', was not found")
        return (os.path.abspath(found), *flags)
    for name in ("cc", "gcc", "clang"):
        if found := shutil.which(name, path=search_path):
            return (os.path.abspath(found),)
    zig = find_spec("ziglang")
    if zig and zig.origin and (found := shutil.which("zig", path=os.path.dirname(zig.origin))):
        return (found, "clang")
    raise CompilerError(
        "no C preprocessor found (tried cc, gcc and clang): install a C compiler, set CC, or "
        + how_to_install("compiler")
    )


def compiler_version() -> str:
    return _version_of(find_compiler())


@cache
def _version_of(compiler: tuple[str, ...]) -> str:
    run = subprocess.run(
        [*compiler, "--version"], capture_output=True, errors="replace", check=False
    )
    return run.stdout.partition("\n")[0]


def run_preprocessor(arguments: list[str], text: str, folder: Path, name: str) -> Run:
    """The text goes in on standard input, so that no file name is ever taken for a flag."""
    command = [*find_compiler(), *arguments, "-x", "c", "-"]
    if os.name == "posix":
        command = ["/bin/sh", "-c", _WITH_LIMITS, "sh", *command]
    environment = {k: v for k, v in os.environ.items() if k not in _WITHHELD_VARIABLES}
    parent_pipe, held = os.pipe()
    with open(parent_pipe, "rb"), open(held, "wb"), tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=environment | {"LC_ALL": "C"},
            start_new_session=True,
            pass_fds=[parent_pipe] if os.name == "posix" else [],
        ) as process:
            try:
                end_when_closed(parent_pipe, -process.pid)
                _, errors = process.communicate(
                    text.encode(errors="surrogateescape"), timeout=limits.PREPROCESSOR_SECONDS
                )
            except subprocess.TimeoutExpired:
                raise SourceError(
                    f"{name}: preprocessing took more than {limits.PREPROCESSOR_SECONDS} seconds; "
                    "look for a runaway macro, or an #include of a pipe or a device"
                ) from None
            finally:
                _stop(process)
                # What the compiler leaves behind on purpose, such as a cache's server, may stay.
                end_when_closed(parent_pipe, 0)
        if output.seek(0, os.SEEK_END) > limits.PREPROCESSED_BYTES:
            raise SourceError(
                f"{name}: preprocessing gives more than "
                f"{limits.PREPROCESSED_BYTES // limits.MEGABYTE} MB; look for a runaway macro"
            )
        output.seek(0)
        return Run(
            process.returncode == 0,
            output.read().decode(errors="surrogateescape"),
            errors.decode(errors="replace"),
        )


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        if os.name == "posix":
            # The driver's child does the work, so the whole group must go.
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
