"""The manual's commands and Python examples work, and print what the pages say."""

import doctest
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer
from manual_support import (
    PAGES,
    as_seen,
    blocks_of,
    commands_of,
    exchanges_of,
    name_of,
    patched,
    prose_of,
    run_line,
    run_on_terminal,
)
from support import ROOT

import loopfeat
from loopfeat.cli import app

COMMANDS = typer.main.get_command(app).commands
MAIN = """\
void kernel_fill(int m, int n, double *a);
int main(void) {
  double a[64];
  kernel_fill(8, 8, a);
  return 0;
}
"""
SOLVER = """\
void kernel_fill(int m, int n, double *a) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i * n + j] = i;
}
"""
DATABASE = [{"file": name, "command": f"cc -c {name}"} for name in ("src/main.c", "src/solver.c")]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """What the pages take the reader to have: the checkout's samples, and a project in git."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("src", "include", "build"):
        (folder / name).mkdir()
    for name, text in {"src/main.c": MAIN, "src/solver.c": SOLVER, "input.txt": ""}.items():
        (folder / name).write_text(text)
    for command in (
        "init -q",
        "add .",
        "-c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm start",
        "update-ref refs/remotes/origin/main HEAD",
    ):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    for name in ("samples", "schema"):
        shutil.copytree(ROOT / name, folder / name)
    # The commands are forked from this process, so this does their imports once for all.
    loopfeat.extract(source=SOLVER, extended=True)
    return folder


def parse(words):
    """As the real command line does, without running the command."""
    assert words[1] in COMMANDS
    COMMANDS[words[1]].make_context(words[1], words[2:])


def needs_what_is_not_here(words):
    return "--scheduler" in words or ("--instructions" in words and not shutil.which("valgrind"))


def follow_script(script):
    for words in commands_of(script):
        if words[0] != "loopfeat":
            continue
        if needs_what_is_not_here(words):
            parse(words)
        else:
            status, output = run_on_terminal(words)
            assert status == 0, f"{shlex.join(words)}\n{output}"


def follow_transcript(transcript):
    status = 0
    for line, expected in exchanges_of(transcript):
        assert status == 0 or line == "echo $?", "the page hides a failure"
        status, output = run_line(line, status)
        assert as_seen(output) == as_seen(expected), line
    assert status == 0, "the page hides a failure"


def follow_session(text, names):
    test = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    assert doctest.DocTestRunner(verbose=False).run(test, clear_globs=False).failed == 0
    names.update(test.globs)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=name_of)
def test_a_reader_can_follow_the_page(page, project, tmp_path, monkeypatch):
    shutil.copytree(project, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    entries = [entry | {"directory": str(tmp_path)} for entry in DATABASE]
    Path("build/compile_commands.json").write_text(json.dumps(entries))
    names = {}
    for action, file, language, text in blocks_of(page):
        if action == "file":
            Path(file).write_text(text)
        elif action == "patch":
            Path(file).write_text(patched(Path(file).read_text(), text))
        elif language == "sh":
            follow_script(text)
        elif language == "console":
            follow_transcript(text)
        elif language == "python":
            exec(text, names)
        elif language == "pycon":
            follow_session(text, names)


def blocks_in(*languages):
    return [b.text for page in PAGES for b in blocks_of(page) if b.language in languages]


def test_no_command_hides_in_a_block_that_is_not_followed():
    for text in blocks_in("", "text", "bash", "shell"):
        assert not re.search(r"^(\$ )?loopfeat ", text, re.M), text


def test_the_commands_of_the_ci_recipes_parse():
    lines = re.findall(r"^ *- (loopfeat .*)", "".join(blocks_in("yaml")), re.M)
    assert lines
    for line in lines:
        parse(shlex.split(line))


def options_of(command):
    return {name for option in command.params for name in (*option.opts, *option.secondary_opts)}


def test_a_command_in_a_sentence_has_the_options_that_it_is_given():
    for page in PAGES:
        for name, rest in re.findall(r"`loopfeat (\w+)([^`]*)`", prose_of(page)):
            named = set(re.findall(r"(?<=\s)--?[a-zA-Z][\w-]*", rest))
            assert named <= options_of(COMMANDS[name]), name_of(page)


def test_every_option_is_in_the_manual():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", text))
    for name, command in COMMANDS.items():
        for option in command.params:
            if option.param_type_name == "option":
                assert named & {*option.opts, *option.secondary_opts}, f"{name} {option.opts}"


def test_the_scripts_exist_and_name_their_options():
    """They take minutes, or need a public suite."""
    commands = [words for text in blocks_in("sh") for words in commands_of(text)]
    scripts = [w for w in commands if w[0] == "python" and w[1].endswith(".py")]
    assert scripts
    for _, script, *arguments in scripts:
        source = (ROOT / script).read_text("utf-8")
        for option in re.findall(r"(?<!\S)--[\w-]+", " ".join(arguments)):
            assert f'"{option}"' in source, f"{script} {option}"
