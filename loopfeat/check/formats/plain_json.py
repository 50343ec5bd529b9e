"""Findings with all their fields, for scripts."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from loopfeat.check.findings import Finding

_VERSION = 1


def as_json(findings: Sequence[Finding]) -> str:
    listed = [asdict(finding) | {"rule": finding.rule.name} for finding in findings]
    return json.dumps({"version": _VERSION, "findings": listed}, indent=2) + "\n"
