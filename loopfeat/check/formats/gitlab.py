"""A GitLab Code Quality report."""

import json
from collections.abc import Sequence

from loopfeat.check.findings import Finding
from loopfeat.check.rules import Severity

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.NOTE: "info"}


def as_gitlab(findings: Sequence[Finding]) -> str:
    issues = [
        {
            "description": "; ".join(finding.sentences),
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
