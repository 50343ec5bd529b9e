"""A git revision as a baseline. Only objects are read, never the index."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from loopfeat.check.baseline import Baseline
from loopfeat.check.records import relative_to
from loopfeat.check.survey import survey
from loopfeat.corpus.inputs import Input, is_excluded
from loopfeat.errors import UsageError
from loopfeat.settings import CompileFlags, Settings

_INCLUDED = re.compile(rb'#\s*include\s*["<]([^">\n]+)')
_SYMBOLIC_LINK = "120000"
_MACRO_FLAGS = ("-D", "-U")


def _git(root: Path, *arguments: str, given: bytes = b"") -> bytes:
    try:
        run = subprocess.run(
            ["git", *arguments], cwd=root, input=given, capture_output=True, check=False
        )
    except OSError:
        raise UsageError("--against needs git, which was not found") from None
    if run.returncode:
        raise UsageError(f"--against: {run.stderr.decode(errors='replace').strip()}")
    return run.stdout


def baseline_at(
    revision: str,
    inputs: Sequence[Input],
    settings: Settings,
    exclude: Sequence[str],
    root: Path,
    jobs: int,
    warn: Callable[[str], None],
) -> Baseline:
    tree = _tree(root, revision)
    current = {relative_to(root, entry.path): entry for entry in inputs if entry.path}
    if outside := [file for file in current if file.startswith("../")]:
        raise UsageError(f"--against: {outside[0]} is outside the repository")
    kept = {file: entry for file, entry in current.items() if file in tree}
    # A file that is new may be an old one under another name.
    for entry in [entry for file, entry in current.items() if file not in tree][:1]:
        gone = [file for file in tree if file.endswith(".c") and not os.path.lexists(root / file)]
        kept |= {file: entry for file in gone if not is_excluded(Path(file), exclude)}
    if not kept:
        return Baseline([])
    with tempfile.TemporaryDirectory(prefix="loopfeat-") as scratch:
        copy = Path(scratch).resolve()
        _write_sources(root, tree, copy, list(kept))
        old = [
            # What git does not hold, such as a generated header, comes from the work tree.
            Input(
                file,
                copy / file,
                flags=_moved(entry.flags, root, copy).then(_fallback(root / file)),
            )
            for file, entry in kept.items()
        ]
        settings = replace(
            settings, compile_flags=_moved(settings.compile_flags, root, copy), refuse_guesses=False
        )

        def skip(message: str) -> None:
            warn(f"{revision}: not compared: {message.replace(str(copy) + os.sep, '')}")

        return Baseline([loop.record for loop in survey(old, settings, copy, jobs, fail=skip)])


def _tree(root: Path, revision: str) -> dict[str, tuple[str, str]]:
    """Each file's mode and object."""
    _git(root, "rev-parse", "--git-dir")
    try:
        name = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except UsageError:
        raise UsageError(
            f"--against: no revision '{revision}'; in a shallow clone, fetch it first"
        ) from None
    files = {}
    for entry in _git(root, "ls-tree", "-r", "-z", name.decode().strip()).split(b"\0")[:-1]:
        details, _, path = os.fsdecode(entry).partition("\t")
        mode, kind, object_name = details.split()
        if kind == "blob" and ".." not in path.split("/"):
            files[path] = (mode, object_name)
    return files


def _write_sources(
    root: Path, tree: dict[str, tuple[str, str]], copy: Path, wanted: list[str]
) -> None:
    """The inputs, the headers, the links, and whatever else those include."""
    links = [file for file, (mode, _) in tree.items() if mode == _SYMBOLIC_LINK]
    wanted = list(dict.fromkeys([*wanted, *links, *[file for file in tree if file.endswith(".h")]]))
    written = set(wanted)
    targets = {}
    while wanted:
        output = _git(
            root, "cat-file", "--batch", given="".join(tree[f][1] + "\n" for f in wanted).encode()
        )
        position, names = 0, set()
        for file in wanted:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            if not size.isdigit():
                raise UsageError(f"--against: git has no contents for {file}")
            position = start + int(size) + 1
            content = output[start : position - 1]
            (copy / file).parent.mkdir(parents=True, exist_ok=True)
            if tree[file][0] == _SYMBOLIC_LINK:
                targets[file] = os.fsdecode(content)
            else:
                (copy / file).write_bytes(content)
            names |= {os.path.basename(os.fsdecode(name)) for name in _INCLUDED.findall(content)}
        names |= set(map(os.path.basename, targets.values()))
        wanted = [file for file in tree if file not in written and os.path.basename(file) in names]
        written.update(wanted)
    # Links come last, so that nothing is ever written through one.
    for file, target in targets.items():
        (copy / file).symlink_to(target)


def _moved(flags: CompileFlags, root: Path, copy: Path) -> CompileFlags:
    moved, later = [], []
    for flag, value in flags.flags:
        inside = "../" if flag in _MACRO_FLAGS else relative_to(root, value)
        is_held = not inside.startswith("..") and (copy / inside).exists()
        moved.append((flag, str(copy / inside) if is_held else value))
        later += [("-idirafter", value)] if is_held and os.path.isdir(value) else []
    return replace(flags, flags=(*moved, *later))


def _fallback(file: Path) -> CompileFlags:
    return CompileFlags((("-idirafter", str(file.parent)),))
