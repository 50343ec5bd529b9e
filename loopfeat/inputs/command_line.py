"""What a compiler's command line makes a file mean. Nothing that it names is run."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from loopfeat.frontend.preprocessing.search_path import absolute_path
from loopfeat.inputs import known_flags as known
from loopfeat.settings import (
    FILE_FLAGS,
    FOLDER_FLAGS,
    MACRO_FLAGS,
    CompileFlags,
    Dialect,
    is_dialect,
    quoted_flags,
)

_CROSS_COMPILER = re.compile(
    r"((?:aarch64|arm|avr|bpf|i[3-6]86|loongarch|m68k|mips|msp430|powerpc|ppc|riscv|s390|sh4|sparc"
    r"|wasm|x86_64|xtensa)[\w.-]*?)-(?:gcc|cc|clang)(?:-[\w.-]+)?"
)
# They read a `.c` file as C++, or spell their flags as Microsoft does.
_FOREIGN_COMPILER = re.compile(r"(?:.*-)?(?:[cg]|clang)\+\+(?:-[\d.]+)?|(?:clang-)?cl(?:-\d+)?")
_IN_SYSROOT = re.compile(r"=|\$SYSROOT")
_TARGET_NAME = re.compile(r"\w[\w.-]*")
_Flag = tuple[str, str | None]


@dataclass(slots=True)
class CommandLine:
    """`folder` is where the compiler runs."""

    folder: str
    # What a build of our own takes, besides the paths and the macros.
    build_flags: list[str] = field(default_factory=list)
    _pairs: list[tuple[str, str]] = field(default_factory=list)
    _options: list[str] = field(default_factory=list)
    _dialect: Dialect = field(default_factory=Dialect)
    _unknown: list[str] = field(default_factory=list)
    _doubts: list[str] = field(default_factory=list)
    _opened: set[str] = field(default_factory=set)
    _prefix: str = ""
    _sysroot: str = ""

    @property
    def meaning(self) -> CompileFlags:
        doubts = list(dict.fromkeys(self._doubts))
        if self._unknown:
            doubts.append(f"left out {quoted_flags(self._unknown)}, which may change the meaning")
        return CompileFlags(tuple(self._pairs), self._dialect, tuple(self._options), tuple(doubts))

    def read_program(self, words: list[str]) -> "CommandLine":
        """The words start with the compiler, perhaps behind a launcher such as ccache."""
        for word in [*words[:1], *takewhile(_is_operand, words[1:2])]:
            name = re.split(r"[/\\]", word)[-1].removesuffix(".exe")
            if cross := _CROSS_COMPILER.fullmatch(name):
                self._take_option(f"--target={cross[1]}")
            if _FOREIGN_COMPILER.fullmatch(name):
                self._doubts.append(f"built by {quoted_flags([name])}, but read as gcc reads C")
        return self.read(words[1:])

    def read(self, words: Iterable[str]) -> "CommandLine":
        handed_on: list[str] = []
        own = list(_flags(self._expanded(words), handed_on))
        # A compiler puts these after its own, wherever they stand.
        later = list(_flags(self._expanded(handed_on), []))
        roots = {flag: value for flag, value in (*own, *later) if value}
        self._take_sysroot(roots.get("-isysroot") or roots.get("--sysroot"))
        for flag, value in own:
            self._take(flag, value)
        built = len(self.build_flags)
        for flag, value in later:
            self._take(flag, value)
        self.build_flags[built:] = [f for f in self.build_flags[built:] if f.startswith("-f")]
        # CMake names the header as well as its precompiled form.
        if "-include-pch" in roots and "-include" not in roots:
            self._unknown.append(f"-include-pch {roots['-include-pch']}")
        return self

    def _expanded(self, words: Iterable[str]) -> Iterator[str]:
        for word in words:
            if not word.startswith("@"):
                yield word
            elif not os.path.isfile(file := os.path.join(self.folder, word[1:])):
                self._doubts.append(f"the flags in {quoted_flags([word])} are lost: no such file")
            elif file not in self._opened:
                self._opened.add(file)
                text = Path(file).read_text(encoding="utf-8-sig", errors="surrogateescape")
                try:
                    inner = None if "\0" in text else shlex.split(text)
                except ValueError:
                    inner = None
                if inner is None:
                    self._doubts.append(f"the flags in {quoted_flags([word])} cannot be read")
                yield from self._expanded(inner or ())

    def _take(self, flag: str, value: str | None) -> None:
        if value is None:
            self._take_switch(flag)
        elif flag in MACRO_FLAGS:
            self._pairs += [(flag, value)] if value else []
        elif flag in FILE_FLAGS:
            # One that is not in the compiler's folder is looked for as an #include is.
            path = absolute_path(value, self.folder)
            self._pairs += [(flag, path if os.path.exists(path) else value)] if value else []
        elif flag in FOLDER_FLAGS and value != "-":
            if self._sysroot and (start := _IN_SYSROOT.match(value)):
                value = f"{self._sysroot}/{value[start.end() :]}"
            self._take_folder(flag, value)
        elif flag == "-iprefix":
            self._prefix = value
        elif flag.startswith("-iwithprefix") and self._prefix:
            self._take_folder("-I" if "before" in flag else "-idirafter", self._prefix + value)
        elif flag == "-iwithsysroot":
            self._take_folder("-isystem", f"{self._sysroot}/{value}")
        elif flag == "-std" and is_dialect(name := known.ISO_NAMES.get(value, value)):
            self._dialect = Dialect(name)
        elif flag in ("-target", "-arch") and _TARGET_NAME.fullmatch(value):
            self._take_option(f"--target={value}" if flag == "-target" else f"-arch {value}")
        elif not (
            flag in (*known.HARMLESS_WITH_VALUE, "--sysroot", "-isysroot", "-include-pch")
            or (flag == "-x" and value in ("c", "c-header", "none"))
        ):
            self._unknown.append(f"{flag}={value}" if flag == "-std" else f"{flag} {value}")

    def _take_switch(self, word: str) -> None:
        starts = filter(word.startswith, known.LONG_STARTS)
        short_forms = [known.LONG_STARTS[start] + word.removeprefix(start) for start in starts]
        for form in (word, *short_forms):
            if form == "-ansi":
                self._dialect = Dialect("c89")
            elif known.MEANINGFUL.fullmatch(form):
                self._take_option(form)
            elif known.TUNING.fullmatch(form):
                self.build_flags.append(form)
            elif not known.HARMLESS.fullmatch(form):
                continue
            return
        self._unknown.append(word)

    def _take_option(self, option: str) -> None:
        self._options.append(option)
        # A sanitiser would watch our probes too, and be timed with the loops.
        if "sanitize=" not in option:
            self.build_flags.append(option)

    def _take_folder(self, flag: str, path: str) -> None:
        self._pairs.append((flag, absolute_path(path, self.folder)))

    def _take_sysroot(self, path: str | None) -> None:
        if path is not None:
            self._sysroot = absolute_path(path, self.folder)
            self._pairs.append(("--sysroot", self._sysroot))
            if not os.path.isdir(self._sysroot):
                self._doubts.append(f"{quoted_flags([f'--sysroot={path}'])} names no folder")


def _is_operand(word: str) -> bool:
    return not word.startswith(("-", "@"))


def _flags(words: Iterator[str], handed_on: list[str]) -> Iterator[_Flag]:
    """Each flag in its short form, with its value if it takes one."""
    for word in words:
        name, equals, joined = word.partition("=")
        if word.startswith("-Wp,"):
            handed_on += word.split(",")[1:]
        elif name in known.HANDING_ON:
            handed_on.append(joined if equals else next(words, ""))
        elif name in known.LONG_WITH_VALUE:
            yield known.LONG_WITH_VALUE[name], joined if equals else next(words, "")
        elif word == "--machine":
            yield "-m" + next(words, ""), None
        elif word in known.WITH_NEXT_WORD or word.startswith("-plugin-arg-"):
            yield word, next(words, "")
        elif flag := next((flag for flag in known.WITH_VALUE if word.startswith(flag)), None):
            yield flag, word.removeprefix(flag) or next(words, "")
        elif word.startswith("-") and word not in ("-", "--"):
            yield word, None
