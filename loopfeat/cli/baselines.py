"""What the commands that read a baseline have in common."""

from pathlib import Path
from typing import TYPE_CHECKING

from loopfeat.cli import shared
from loopfeat.cli.options import Common
from loopfeat.inputs.discovery import Input

if TYPE_CHECKING:
    from loopfeat.check.baseline import Baseline


def files_of(inputs: list[Input], common: Common) -> set[str]:
    from loopfeat.check.records import relative_to

    return {relative_to(common.root, entry.path) for entry in inputs if entry.path}


def warn_of_other_settings(path: Path, baseline: "Baseline", common: Common) -> None:
    from loopfeat.check.baseline import described

    for name, value in described(common.settings, common.build_dir, common.root).items():
        if baseline.settings.get(name, value) != value:
            shared.warn(
                f"{path}: made under other settings: "
                f"{name} was {baseline.settings[name]}, and is now {value}"
            )
