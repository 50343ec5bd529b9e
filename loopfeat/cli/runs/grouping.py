"""The list of commands in `--help`, which keeps those that run the program apart."""

from typing import Any

from typer.core import TyperGroup

from loopfeat.cli.launching import ProgramCommand

_TITLES = {False: "Commands that only read the source", True: "Commands that run your program"}
_MARGINS = 14


class GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for runs, title in _TITLES.items():
            rows = [
                (name, command.get_short_help_str(formatter.width - _MARGINS))
                for name, command in self.commands.items()
                if isinstance(command, ProgramCommand) == runs
            ]
            with formatter.section(title):
                formatter.write_dl(rows)
