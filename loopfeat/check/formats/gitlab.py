"""A GitLab Code Quality report."""

import json
from collections.abc import Sequence

from loopfeat.check.findings import Finding, Severity
from loopfeat.check.formats.wording import sentences

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.NOTE: "info"}


def as_gitlab(findings: Sequence[Finding]) -> str:
    issues = [
        {
            "description": "; ".join(sentences(finding)),
            "check_name": finding.rule.name,
            "fingerprint": finding.fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {
                "path": finding.cause.file,
                "lines": {"begin": finding.cause.line, "end": finding.cause.end_line},
            },
        }
        for finding in findings
    ]
    return json.dumps(issues, indent=2) + "\n"
