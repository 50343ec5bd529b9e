"""Findings as other programs read them."""

from loopfeat.check.formats.github import as_github
from loopfeat.check.formats.gitlab import as_gitlab
from loopfeat.check.formats.plain_json import as_json
from loopfeat.check.formats.sarif import as_sarif

WRITERS = {"json": as_json, "github": as_github, "sarif": as_sarif, "gitlab": as_gitlab}
