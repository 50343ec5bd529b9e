"""The options that every command takes, laid over the settings file."""

import enum
import functools
import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from loopfeat.config import Config, find_config, project_root, read_config
from loopfeat.declaring import frozen_value
from loopfeat.errors import UsageError
from loopfeat.settings import CompileFlags, Settings

Strings = list[str] | None
Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH...", help="C files, or folders of them.", readable=False),
]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
]


class Alias(enum.StrEnum):
    ASSUME = "assume"
    STRICT = "strict"


@frozen_value
class Common:
    settings: Settings
    exclude: tuple[str, ...]
    build_dir: Path | None
    jobs: int
    root: Path
    config: Config
    sweep: tuple[tuple[str, tuple[int, ...]], ...] = ()


def _option(*names: str, metavar: str | None = None, text: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def _common(
    include_dirs: Annotated[
        Strings, _option("-I", metavar="DIR", text="Search DIR for headers.")
    ] = None,
    defines: Annotated[
        Strings, _option("-D", metavar="NAME[=VALUE]", text="Define a macro.")
    ] = None,
    undefines: Annotated[
        Strings, _option("-U", metavar="NAME", text="Undefine a macro, after all -D.")
    ] = None,
    std: Annotated[
        str | None, _option("--std", metavar="DIALECT", text="c89 to c23, or gnu89 to gnu23.")
    ] = None,
    build_dir: Annotated[
        str | None,
        _option(
            "-p", metavar="BUILD_DIR", text="Take each file's flags from compile_commands.json."
        ),
    ] = None,
    exclude: Annotated[
        Strings, _option("--exclude", metavar="GLOB", text="Skip these files and folders.")
    ] = None,
    include_headers: Annotated[
        bool | None,
        _option(
            "--include-headers/--no-include-headers",
            text="Add the loops of the project's own headers.",
        ),
    ] = None,
    functions: Annotated[
        Strings, _option("--function", metavar="GLOB", text="Only the loops of these functions.")
    ] = None,
    params: Annotated[
        Strings,
        _option(
            "--param",
            metavar="NAME=INT",
            text="Give a value to a name in the formulas. `extract` sweeps a list: n=10,100.",
        ),
    ] = None,
    alias: Annotated[
        Alias | None,
        _option("--alias", text="`strict` drops the assumption that pointers do not overlap."),
    ] = None,
    whole_program: Annotated[
        bool | None,
        _option(
            "--whole-program/--no-whole-program",
            text="Link the files, and carry sizes down from main.",
        ),
    ] = None,
    strict: Annotated[
        bool | None, _option("--strict/--no-strict", text="Make any guess an error.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "-j", "--jobs", min=1, metavar="N", help="Worker processes; one a core by default."
        ),
    ] = None,
    config_file: Annotated[
        Path | None,
        _option(
            "--config",
            metavar="FILE",
            text="Read settings here, not from the nearest loopfeat.toml.",
        ),
    ] = None,
) -> Common:
    path = config_file or find_config()
    config = read_config(path) if path else Config()
    # A macro that a flag defines is not undefined again by the file.
    defined = {define.partition("=")[0] for define in defines or ()}
    flags = CompileFlags.of(
        [*(include_dirs or ()), *config.include_dirs],
        [*config.defines, *(defines or ())],
        [*[name for name in config.undefines if name not in defined], *(undefines or ())],
        std or config.std or None,
    )
    given = _parse_params(params)
    settings = Settings(
        flags,
        config.params | {name: values[0] for name, values in given.items()},
        standing_params=frozenset(config.params.keys() - given),
        strict_aliasing=(alias or config.alias) == Alias.STRICT,
        refuse_guesses=config.strict if strict is None else strict,
        whole_program=config.whole_program if whole_program is None else whole_program,
        include_headers=config.include_headers if include_headers is None else include_headers,
        functions=tuple(functions or config.functions),
        facts=tuple(config.assume),
    )
    database = build_dir or config.build_dir
    return Common(
        settings,
        (*config.exclude, *(exclude or ())),
        Path(database) if database else None,
        jobs or config.jobs or _all_cores(),
        project_root(path),
        config,
        tuple(
            (name, tuple(dict.fromkeys(values)))
            for name, values in sorted(given.items())
            if len(values) > 1
        ),
    )


@functools.wraps(_common)
def _common_without_sweep(**values: Any) -> Common:
    common = _common(**values)
    if common.sweep:
        raise UsageError(
            f"--param {common.sweep[0][0]}: only `extract` sweeps a list of values; give one"
        )
    return common


Command = Callable[..., None]


def with_options(group: Callable[..., object]) -> Callable[[Command], Command]:
    """Give a command the options of `group`, whose result is the command's first argument."""
    shared = inspect.signature(group).parameters

    def decorate(command: Command) -> Command:
        first, *own = inspect.signature(command).parameters.values()

        @functools.wraps(command)
        def run(**values: Any) -> None:
            made = group(**{name: values.pop(name) for name in shared})
            command(**{first.name: made}, **values)

        by_name = inspect.Parameter.KEYWORD_ONLY
        signature = inspect.Signature([p.replace(kind=by_name) for p in (*own, *shared.values())])
        run.__dict__["__signature__"] = signature
        run.__annotations__ = {name: p.annotation for name, p in signature.parameters.items()}
        return run

    return decorate


with_common_options = with_options(_common_without_sweep)
with_sweeping_options = with_options(_common)


def _parse_params(params: Strings) -> dict[str, list[int]]:
    values = {}
    for param in params or ():
        name, _, value = param.partition("=")
        if re.search(r",\s*0\d", value):
            raise UsageError(
                f"--param {param}: a value has a leading zero; a comma separates the values of "
                "a sweep, so write a thousand as 1000"
            )
        try:
            values[name.strip()] = [int(part) for part in value.split(",")]
        except ValueError:
            raise UsageError(f"--param {param}: expected NAME=INT, such as n=1000") from None
    return values


def _all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
