"""SARIF 2.1.0, with the properties that GitHub code scanning requires."""

import json
import os
from collections.abc import Sequence
from urllib.parse import quote

from loopfeat.check.findings import Finding
from loopfeat.check.rules import RULES, Rule
from loopfeat.features.explanation import Mark
from loopfeat.version import __version__

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# Braces make placeholders (3.11.5) and brackets make links (3.11.6), and C is full of both.
_MESSAGE_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]", "\\": "\\\\"})


def as_sarif(findings: Sequence[Finding]) -> str:
    driver = {"name": "loopfeat", "version": __version__, "rules": list(map(_descriptor, RULES))}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, findings)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _descriptor(rule: Rule) -> dict[str, object]:
    help_text = (
        f"{rule.summary}. `loopfeat explain` shows the loop's dependences, and the comment "
        f"`// loopfeat: ignore` accepts the loop as it is. See docs/rules/{rule.name}.md in "
        "loopfeat's manual."
    )
    return {
        "id": rule.name,
        "name": rule.name.title().replace("-", ""),
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary}."},
        "help": {"text": help_text, "markdown": help_text},
        "defaultConfiguration": {"level": rule.severity.value},
        "properties": {"tags": ["parallelism"]},
    }


def _result(finding: Finding) -> dict[str, object]:
    related = [(finding.loop, f"loop {finding.loop_id}")]
    for place in finding.obstacle.marks if finding.obstacle else ():
        related.append((place, " ".join(f"{place.text} {place.label}".split()) or "here"))
    labels = [label.translate(_MESSAGE_ESCAPES) for _, label in related]
    # Code scanning shows only the related locations that the message links to.
    links = ", ".join(f"[{label}]({number})" for number, label in enumerate(labels, 1))
    said = [sentence.translate(_MESSAGE_ESCAPES) for sentence in finding.sentences]
    return {
        "ruleId": finding.rule.name,
        "ruleIndex": RULES.index(finding.rule),
        "level": finding.severity.value,
        "message": {"text": "\n".join([*said, f"See {links}."])},
        "locations": [_location(finding.cause)],
        "relatedLocations": [
            {"id": number, **_location(place), "message": {"text": labels[number - 1]}}
            for number, (place, _) in enumerate(related, 1)
        ],
        # Code scanning reads no other key. upload-sarif would put a hash of the next 100 characters
        # there, which a nearby edit changes. It logs that ours differs, and keeps ours.
        "partialFingerprints": {"primaryLocationLineHash": finding.fingerprint},
    }


def _location(place: Mark) -> dict[str, object]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(place.file)), "uriBaseId": "%SRCROOT%"},
            "region": {
                "startLine": place.line,
                "startColumn": place.column,
                "endLine": place.end_line,
                "endColumn": place.end_column,
            },
        }
    }
