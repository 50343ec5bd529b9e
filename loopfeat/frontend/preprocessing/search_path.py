"""The order in which headers are looked for: the project's, then ours, then the system's."""

import os
import sysconfig
from collections.abc import Iterator

from loopfeat.frontend.headers import HEADER_FOLDER
from loopfeat.settings import FOLDER_FLAGS, CompileFlags

_VARIABLES = {"CPATH": "-I", "C_INCLUDE_PATH": "-isystem"}
_GLIBC = ("gnu-versions.h", "bits/types.h")
_STANDARD = ("stdio.h", "stdlib.h", "string.h", "setjmp.h")
# A folder that holds all of one group is a part of the toolchain. A project may have a `stdio.h`
# of its own, or several such headers, but it has not also the C library's inner ones.
_TOOLCHAIN_PARTS = (
    *[(inner, *_STANDARD) for inner in ("features.h", "sys/cdefs.h", "newlib.h", "_mingw.h")],
    ("bits/types.h", "bits/wordsize.h", "sys/cdefs.h"),
    ("unwind.h", "stddef.h", "stdarg.h", "iso646.h"),
)


def absolute_path(path: str, folder: str = "") -> str:
    """Links are kept, unless a `..` follows one: that leads to the parent of the link's target."""
    joined = os.path.join(folder, path)
    plain = os.path.abspath(joined)
    if ".." not in joined or (real := os.path.realpath(joined)) == os.path.realpath(plain):
        return plain
    return real


def search_flags(flags: CompileFlags) -> list[str]:
    """Ours stand in for the C library, so its folders only add the headers that we lack."""
    # With -nostdinc a project names its own C library.
    names_all = "-nostdinc" in flags.options
    own: list[str] = []
    system: list[str] = []
    for flag, folder in _folders(flags, with_sysroot=not names_all):
        if not names_all and any(_holds([folder], names) for names in _TOOLCHAIN_PARTS):
            system += [*_machine_parts(folder), folder]
        else:
            own.append(flag + folder)
    # Every -I comes before any -isystem. Where it can, -I serves, as gcc then writes less.
    ours = "-isystem" if any(flag.startswith("-isystem") for flag in own) else "-I"
    # glibc's other headers count on the standard ones for some inner names.
    if _holds(system, _GLIBC):
        own.append("-D__LF_WITH_GLIBC")
    return [*["-idirafter" + folder for folder in system], *own, f"{ours}{HEADER_FOLDER}"]


def reading_first(flag: str, file: str) -> list[str]:
    """For a plain -include, clang would load a precompiled form that lies beside the file."""
    return ["-Xpreprocessor", flag, "-Xpreprocessor", file]


def environment_flags() -> CompileFlags:
    """The search paths of the environment, as the flags that they stand for."""
    paths = {flag: os.environ.get(variable) for variable, flag in _VARIABLES.items()}
    pairs = [(flag, f) for flag, path in paths.items() if path for f in path.split(os.pathsep)]
    return CompileFlags(tuple(pairs))


def _folders(flags: CompileFlags, with_sysroot: bool) -> Iterator[tuple[str, str]]:
    for flag, value in (*flags.flags, *environment_flags().flags):
        if flag in FOLDER_FLAGS:
            yield flag, absolute_path(value)
    if with_sysroot and (root := dict(flags.flags).get("--sysroot")):
        for below in ("usr/local/include", "include", "usr/include"):
            if os.path.isdir(folder := os.path.join(root, below)):
                yield "-isystem", folder


def _holds(folders: list[str], headers: tuple[str, ...]) -> bool:
    return all(any(os.path.exists(os.path.join(f, name)) for f in folders) for name in headers)


def _machine_parts(folder: str) -> list[str]:
    """Debian keeps what depends on the machine in a subfolder, which the compiler searches too."""
    try:
        names = [name for name in os.listdir(folder) if "-linux-" in name]
    except OSError:
        return []
    own = sysconfig.get_config_var("MULTIARCH")
    return [os.path.join(folder, name) for name in names if name == own or len(names) == 1]
