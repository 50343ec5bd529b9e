"""Each format against its own specification."""

import json
import os
import re
import subprocess
import textwrap
from dataclasses import replace

import pytest
from support import ROOT

from loopfeat.check.findings import Finding
from loopfeat.check.formats.github import as_github
from loopfeat.check.formats.gitlab import as_gitlab
from loopfeat.check.formats.plain_json import as_json
from loopfeat.check.formats.sarif import as_sarif
from loopfeat.check.rules import RULES, Severity, lost_parallelism
from loopfeat.features.explanation import ExplainedObstacle, Mark

READ = Mark("src/k.c", 4, 16, 4, 24, "a[i - 1]", "read later")
FINDING = Finding(
    lost_parallelism,
    Severity.ERROR,
    "f#0 is now serial",
    "f#0",
    Mark("src/k.c", 3, 5, 5, 6, "for"),
    Mark("src/k.c", 4, 9, 4, 25, "a[i] = a[i - 1];"),
    ExplainedObstacle("flow", True, False, "a carries a value", [READ], 1, None, "use a scan"),
    "0123abcd",
)


def saying(message):
    return replace(FINDING, message=message, obstacle=None)


def caused_at(**changes):
    return replace(FINDING, cause=replace(FINDING.cause, **changes))


def sarif_run(*findings):
    (run,) = json.loads(as_sarif(findings))["runs"]
    return run


def sarif_result(finding):
    (result,) = sarif_run(finding)["results"]
    return result


def test_no_findings_still_make_a_document():
    assert json.loads(as_json([])) == {"version": 1, "findings": []}
    assert as_github([]) == ""
    assert json.loads(as_gitlab([])) == []
    assert sarif_run()["results"] == []


def test_json_has_the_loop_the_cause_and_the_dependence():
    (found,) = json.loads(as_json([FINDING]))["findings"]
    assert (found["rule"], found["severity"]) == ("lost-parallelism", "error")
    assert (found["loop"]["line"], found["cause"]["line"]) == (3, 4)
    assert found["obstacle"]["marks"][0]["text"] == "a[i - 1]"


def test_a_workflow_command():
    assert as_github([FINDING]) == (
        "::error file=src/k.c,line=4,endLine=4,col=9,endColumn=24,"
        "title=loopfeat%3A lost-parallelism::f#0 is now serial%0A"
        "proven: a carries a value%0Ahelp: use a scan%0Aloop at src/k.c:3\n"
    )


def test_a_message_cannot_start_another_workflow_command():
    command = as_github([saying("i %25 2, j\r\n::notice::x")])
    assert "::i %2525 2, j%0D%0A::notice::x%0A" in command
    assert len(command.splitlines()) == 1


def test_properties_escape_their_separators_too():
    assert " file=a%2Cb%3A%3Ac%25%0A.c,line=" in as_github([caused_at(file="a,b::c%\n.c")])


def test_an_annotation_of_several_lines_has_no_columns():
    assert ",line=4,endLine=6,title=" in as_github([caused_at(end_line=6)])


def test_a_dependence_is_not_said_twice():
    finding = replace(FINDING, message="f#0 is now serial: a carries a value")
    assert as_github([finding]).count("a carries a value") == 1


@pytest.mark.parametrize(
    ("severity", "github", "sarif", "gitlab"),
    [
        (Severity.ERROR, "error", "error", "major"),
        (Severity.WARNING, "warning", "warning", "minor"),
        (Severity.NOTE, "notice", "note", "info"),
    ],
)
def test_the_severity_that_was_set_wins_over_the_rules_own(severity, github, sarif, gitlab):
    finding = replace(FINDING, severity=severity)
    assert as_github([finding]).startswith(f"::{github} ")
    assert sarif_result(finding)["level"] == sarif
    assert json.loads(as_gitlab([finding]))[0]["severity"] == gitlab


def test_a_code_quality_issue():
    assert json.loads(as_gitlab([saying("lost")])) == [
        {
            "description": "lost",
            "check_name": "lost-parallelism",
            "fingerprint": "0123abcd",
            "severity": "major",
            "location": {"path": "src/k.c", "lines": {"begin": 4, "end": 4}},
        }
    ]


def test_sarif_describes_every_rule_as_code_scanning_requires():
    run = sarif_run(*(replace(FINDING, rule=rule) for rule in RULES))
    for rule, result in zip(RULES, run["results"], strict=True):
        described = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert described["id"] == result["ruleId"] == rule.name
        for key in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(described[key]["text"]) <= 1024


def test_sarif_places_the_result_at_the_cause():
    assert sarif_run()["columnKind"] == "unicodeCodePoints"
    result = sarif_result(FINDING)
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 4, "startColumn": 9, "endLine": 4, "endColumn": 25}
    assert result["partialFingerprints"] == {"primaryLocationLineHash": "0123abcd"}


def test_sarif_links_to_the_loop_and_the_references():
    result = sarif_result(FINDING)
    assert result["message"]["text"].endswith(r"See [loop f#0](1), [a\[i - 1\] read later](2).")
    assert [
        (place["id"], place["physicalLocation"]["region"]["startLine"])
        for place in result["relatedLocations"]
    ] == [(1, 3), (2, 4)]


def test_c_in_a_sarif_message_is_neither_a_link_nor_a_placeholder():
    text = sarif_result(saying(r"calls[i](1) {0} '\n'"))["message"]["text"]
    assert text.startswith(r"calls\[i\](1) {{0}} '\\n'")


@pytest.mark.parametrize(
    ("file", "uri"),
    [
        ("my src/é#1%.c", "my%20src/%C3%A9%231%25.c"),
        ("c:d.c", "c%3Ad.c"),
        ("latin\udce9.c", "latin%E9.c"),
    ],
)
def test_sarif_paths_are_relative_uris(file, uri):
    (location,) = sarif_result(caused_at(file=file))["locations"]
    assert location["physicalLocation"]["artifactLocation"]["uri"] == uri


def test_the_action_keeps_its_python_and_the_jobs_apart(tmp_path):
    action = (ROOT / "action.yml").read_text()
    assert "update-environment: false" in action
    assert not re.search("GITHUB_(PATH|ENV)", action)
    script = textwrap.dedent(action.rpartition("run: |\n")[2])
    program = tmp_path / "loopfeat" / "bin" / "loopfeat"
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\nprintf "%s\\n" "${PYTHONPATH-unset}" "$@"')
    program.chmod(0o755)
    inputs = {"PATHS": "my src\nlib", "AGAINST": "HEAD^1", "FORMAT": "sarif", "ARGS": "-I include"}
    environment = {f"INPUT_{name}": value for name, value in inputs.items()} | {
        "PATH": os.environ["PATH"],
        "RUNNER_TEMP": str(tmp_path),
        "PYTHON": str(tmp_path / "python" / "bin" / "python"),
        "PYTHONPATH": "the job's own",
    }
    said = subprocess.check_output(["bash", "-eo", "pipefail", "-c", script], env=environment)
    options = ["--format", "sarif", "--against", "HEAD^1", "-I", "include"]
    assert said.decode().splitlines() == ["unset", "check", *options, "--", "my src", "lib"]
