"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Sequence

from loopfeat.check.findings import Finding
from loopfeat.check.rules import Severity

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_DATA_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _DATA_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def as_github(findings: Sequence[Finding]) -> str:
    return "".join(map(_command, findings))


def _command(finding: Finding) -> str:
    cause, loop = finding.cause, finding.loop
    properties = {"file": cause.file, "line": cause.line, "endLine": cause.end_line}
    # GitHub takes columns only within one line.
    if cause.end_line == cause.line:
        properties |= {"col": cause.column, "endColumn": max(cause.column, cause.end_column - 1)}
    properties["title"] = f"loopfeat: {finding.rule.name}"
    listed = ",".join(
        f"{key}={str(value).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items()
    )
    # The job's log shows the message without the properties, so the message has a place too.
    message = "\n".join([*finding.sentences, f"loop at {loop.file}:{loop.line}"])
    return f"::{_COMMANDS[finding.severity]} {listed}::{message.translate(_DATA_ESCAPES)}\n"
