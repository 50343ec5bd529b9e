"""`check --against`: the old side is the old commit's, by whatever path a file is reached."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from git_support import add_submodule, commit, git, including, write, write_database

from loopfeat.check.baseline import read_baseline, write_baseline
from loopfeat.check.builds import baseline_of, findings_in
from loopfeat.check.revision.old_side import both_sides
from loopfeat.check.survey import Surveyor
from loopfeat.config import project_root
from loopfeat.errors import LoopfeatError
from loopfeat.inputs.discovery import find_inputs
from loopfeat.settings import CompileFlags, Settings

# Each iteration keeps to its own element if LAG is 0, and reads the one before if it is 1.
SMOOTH = "void smooth(int n, double *a) { for (int i = 1; i < n; i++) a[i] = a[i - LAG] + 1; }\n"
LAG_0, LAG_1 = "#define LAG 0\n", "#define LAG 1\n"
USES_HEADER = including("lag.h") + SMOOTH
LOST = [("lost-parallelism", "smooth#0")]


@pytest.fixture
def root(tmp_path, monkeypatch):
    (tmp_path / "my project").mkdir()
    monkeypatch.chdir(tmp_path / "my project")
    return Path.cwd()


def errors(*paths, against="HEAD", build=None, folders=(), exclude=()):
    paths, root = [Path(path) for path in paths], project_root(None)
    settings = Settings(CompileFlags.of(folders, (), (), None))
    surveyor = Surveyor(settings, root, exclude)
    inputs = surveyor.each_entry_of(find_inputs(paths, exclude, build))
    before, builds = both_sides(against, inputs, paths, surveyor, build)
    findings = findings_in(builds, before, root, {})
    return [(f.rule.name, f.loop_id) for f in findings if f.severity == "error"]


def assert_guarded(file, *paths, **options):
    """The file sets LAG to 0. A comment there passes, and a 1 does not."""
    text = file.read_text()
    file.write_text(text + "/* tidied */\n")
    assert errors(*paths, **options) == []
    file.write_text(text.replace(LAG_0, LAG_1))
    assert errors(*paths, **options) == LOST


def refused(words):
    return pytest.raises(LoopfeatError, match=re.escape(words))


def test_a_source_in_a_submodule(root):
    commit(root)
    add_submodule(root, "lib", {"k.c": LAG_0 + SMOOTH})
    assert_guarded(root / "lib/k.c", ".")
    commit(root / "lib")
    commit(root)
    assert errors(".") == []
    assert errors(".", against="HEAD^") == LOST


def test_a_header_in_a_submodule_of_a_submodule(root, monkeypatch):
    commit(root, {"src/k.c": USES_HEADER})
    add_submodule(root, "lib", {})
    add_submodule(root / "lib", "inner", {"lag.h": LAG_0})
    commit(root)
    # As in a hook.
    monkeypatch.setenv("GIT_INDEX_FILE", str(root / ".git/index"))
    assert_guarded(root / "lib/inner/lag.h", "src", folders=["lib/inner"])


def test_a_submodule_whose_files_were_taken_into_the_project(root):
    commit(root)
    add_submodule(root, "lib", {"k.c": LAG_0 + SMOOTH})
    git("rm", "--quiet", "lib")
    commit(root, {"lib/k.c": LAG_1 + SMOOTH})
    assert errors(".", against="HEAD^") == LOST


@pytest.fixture
def cloned(root, monkeypatch):
    """A clone without its submodule, whose last commit breaks the loop through that."""
    commit(root, {"src/k.c": including("../lib/lag.h") + SMOOTH, "other/k.c": LAG_0 + SMOOTH})
    add_submodule(root, "lib", {"lag.h": LAG_0})
    commit(root / "lib", {"lag.h": LAG_1})
    commit(root)
    git("clone", "--quiet", str(root), str(root.parent / "clone"))
    monkeypatch.chdir(root.parent / "clone")
    return root


def test_a_submodule_that_is_not_there_is_refused_where_it_matters(cloned):
    for paths, folders in ((["."], []), (["src"], []), (["other"], ["lib/include"])):
        with refused("git submodule update"):
            errors(*paths, folders=folders, against="HEAD^")
    assert errors("other", against="HEAD^") == []
    assert errors(".", exclude=["lib", "src"], against="HEAD^") == []


def test_a_shallow_submodule_is_refused_until_it_is_fetched(cloned):
    git("config", "submodule.lib.url", (cloned / "lib").as_uri())
    git("submodule", "update", "--init", "--depth", "1")
    with refused("git -C lib fetch origin") as refusal:
        errors("src", against="HEAD^")
    git(*str(refusal.value).split("`")[1].split()[1:])
    assert errors("src", against="HEAD^") == LOST


@pytest.mark.parametrize(("flag", "name"), [("-include", "lag.h"), ("-imacros", "lag.def")])
@pytest.mark.parametrize("build", ["build", "unignored", "../outside"])
def test_a_generated_header_that_includes_a_tracked_one(root, build, name, flag):
    commit(root, {"src/k.c": SMOOTH, f"src/{name}": LAG_0})
    build = (root / build).resolve()
    write(build, {"a/pch.h": including("../b/more.h"), "pch.h.c": ""})
    write(build, {"b/more.h": "#pragma GCC system_header\n" + including(root / "src" / name)})
    flags = [flag, build / "a/pch.h"]
    write_database(build, {build / "pch.h.c": flags, root / "src/k.c": flags})
    assert_guarded(root / "src" / name, build=build)


@pytest.mark.parametrize("paths", [[], ["src"]])
@pytest.mark.parametrize("build", ["build", "unignored", "../outside"])
def test_a_unity_build_that_has_gained_a_file(root, build, paths):
    commit(root, {"src/k.c": USES_HEADER, "include/lag.h": LAG_0})
    write(root, {"src/new.c": including("new.h"), "src/new.h": ""})
    git("add", "src")
    build = (root / build).resolve()
    write(build, {"unity_0.c": including(root / "src/new.c", root / "src/k.c")})
    write_database(build, {build / "unity_0.c": ["-I", root / "include"]})
    assert_guarded(root / "include/lag.h", *paths, build=build)


def test_a_project_that_was_configured_through_a_link(root):
    commit(root, {"src/k.c": "#include <lag.h>\n" + SMOOTH, "lag.h": LAG_0})
    (link := root.parent / "link").symlink_to(root)
    write_database(link / "build", {link / "src/k.c": [f"-I{link}"]})
    assert_guarded(root / "lag.h", build=link / "build")


@pytest.mark.parametrize("target", ["../../headers", "{root}/headers"])
def test_a_link_in_the_build_folder(root, target):
    commit(root, {"k.c": "#include <lib/lag.h>\n" + SMOOTH, "headers/lag.h": LAG_0})
    (root / "build/include").mkdir(parents=True)
    (root / "build/include/lib").symlink_to(target.format(root=root))
    assert_guarded(root / "headers/lag.h", "k.c", folders=["build/include"])


def test_a_tracked_link_that_now_leads_elsewhere(root):
    write(root, {"zero.h": LAG_0, "one.h": LAG_1})
    (root / "lag.h").symlink_to("zero.h")
    commit(root, {"k.c": USES_HEADER})
    (root / "lag.h").unlink()
    (root / "lag.h").symlink_to("one.h")
    assert errors("k.c") == LOST


def test_a_header_that_the_environment_or_a_macro_names(root, monkeypatch):
    commit(root, {"k.c": "#include CONFIG\n" + SMOOTH, "include/lag.txt": LAG_0})
    monkeypatch.setenv("CPATH", str(root / "include"))
    for name in ("<lag.txt>", f'"{root}/include/lag.txt"'):
        write(root, {"include/lag.txt": LAG_0})
        write_database(root / "build", {root / "k.c": [f"-DCONFIG={name}"]})
        assert_guarded(root / "include/lag.txt", build=root / "build")


def test_an_absolute_path_that_cannot_be_redirected_is_refused(root):
    source = f'#define CONFIG "{root}/lag.h"\n#include CONFIG\n{SMOOTH}'
    commit(root, {"k.c": source, "lag.h": LAG_0})
    with refused("lag.h is included by an absolute path"):
        errors("k.c")


@pytest.mark.parametrize("is_added", [True, False])
def test_a_new_header_that_hides_an_old_one(root, is_added):
    commit(root, {"src/k.c": USES_HEADER, "include/lag.h": LAG_0})
    write(root, {"src/lag.h": LAG_1})
    git("add", "src" if is_added else "include")
    assert errors("src", folders=["include"]) == LOST


def test_a_file_that_was_renamed_and_not_yet_added(root):
    commit(root, {"old/k.c": LAG_0 + SMOOTH})
    shutil.rmtree(root / "old")
    write(root, {"new/kernel.c": LAG_1 + SMOOTH})
    assert errors(".") == LOST


@pytest.mark.parametrize(("name", "more"), [("lag.h", ""), ("lag.h.in", "#define NAME @NAME@\n")])
def test_a_header_that_the_build_copies_or_fills_in(root, name, more):
    commit(root, {"k.c": USES_HEADER, f"include/{name}": LAG_0 + more})
    made = LAG_1 + more.replace("@NAME@", "k")
    write(root, {f"include/{name}": LAG_1 + more, "build/lag.h": made})
    assert errors("k.c", folders=["build"]) == LOST


def test_a_template_that_only_the_old_build_could_fill_in_is_refused(root):
    commit(root, {"k.c": USES_HEADER, "lag.h.in": "#define LAG @LAG@\n"})
    write(root, {"lag.h.in": LAG_1, "build/lag.h": LAG_1})
    with refused("lag.h.in has changed"):
        errors("k.c", folders=["build"])


def test_a_generated_header_that_is_gone_is_refused(root):
    commit(root, {"k.c": USES_HEADER})
    write(root, {"k.c": LAG_1 + SMOOTH})
    with refused("k.c needs 'lag.h'"):
        errors("k.c")


def test_an_old_file_that_cannot_be_read_is_refused(root):
    commit(root, {"k.c": "template <class T> T f(T);\n", "other.c": ""})
    write(root, {"k.c": LAG_1 + SMOOTH})
    with refused("(at HEAD)"):
        errors(".")
    assert errors(".", exclude=["k.c"]) == []


def test_inputs_that_lead_to_no_source_are_refused(root):
    commit(root, {"src/k.c": LAG_0 + SMOOTH, "src/plain.c": "int x;\n"})
    write(root, {"build/all.c": LAG_1 + SMOOTH, "src/lost.c": including("absent.c")})
    with refused("every input is generated"):
        errors("build/all.c")
    with refused("includes 'absent.c', which was not found"):
        errors("src/lost.c")
    assert errors("src/plain.c") == []


@pytest.mark.parametrize("name", ["k.c", "k.inc"])
def test_an_included_source(root, name):
    commit(root, {"main.c": including(name), name: LAG_0 + SMOOTH})
    assert_guarded(root / name, "main.c")
    assert errors("main.c", exclude=[name]) == []


@pytest.mark.parametrize(
    "template",
    [SMOOTH, f"#ifndef LAG\n{LAG_0}#endif\n{SMOOTH}", f"#ifndef LAG\n#error no\n#endif\n{SMOOTH}"],
    ids=["undeclared alone", "parallel alone", "no C alone"],
)
def test_a_loss_under_the_second_of_two_includers(root, template):
    user = LAG_0 + including("k.c")
    commit(root, {"a.c": user, "k.c": template, "z.c": user})
    assert_guarded(root / "z.c", ".")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_cmakes_own_unity_build_with_a_precompiled_header(root, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    lists = """cmake_minimum_required(VERSION 3.16)
project(k C)
add_library(k k.c other.c)
target_precompile_headers(k PRIVATE lag.h)
"""
    commit(root, {"CMakeLists.txt": lists, "k.c": SMOOTH, "other.c": "int x;\n", "lag.h": LAG_0})
    switches = ["EXPORT_COMPILE_COMMANDS=1", "UNITY_BUILD=1", f"C_COMPILER={compiler}"]
    command = ["cmake", "-B", "build", *[f"-DCMAKE_{switch}" for switch in switches]]
    subprocess.run(command, check=True, capture_output=True)
    assert_guarded(root / "lag.h", build=Path("build"))
    assert errors("k.c", build=Path("build")) == LOST


def built_twice(root, second):
    entries = [{"directory": str(root), "file": "k.c", "command": c} for c in ("cc", second)]
    write(root, {"build/compile_commands.json": json.dumps(entries)})
    return Path("build")


def test_a_loss_in_one_build_of_a_loop_that_is_serial_in_another(root):
    lag = f"#ifdef FAST\n{including('fast.h')}#else\n{LAG_1}#endif\n"
    commit(root, {"k.c": lag + SMOOTH, "fast.h": LAG_0})
    build, surveyor = built_twice(root, "cc -DFAST"), Surveyor(Settings(), root)

    def builds():
        return surveyor.builds(surveyor.each_entry_of(find_inputs([], [], build)))

    write_baseline(root / "loops.json", baseline_of(builds()))
    stored = read_baseline(root / "loops.json")
    assert findings_in(builds(), stored, root, {}) == []
    write(root, {"fast.h": LAG_1})
    assert errors(build=build) == LOST
    assert [f.rule.name for f in findings_in(builds(), stored, root, {})] == ["lost-parallelism"]


def test_a_loss_is_told_once_though_one_build_has_a_loop_more(root):
    trace = "{\n#ifdef TRACE\nfor (int i = 1; i < n; i++) a[0] = a[0] * 3 + 1;\n#endif\nfor"
    commit(root, {"k.c": LAG_0 + SMOOTH.replace("{ for", trace)})
    assert_guarded(root / "k.c", build=built_twice(root, "cc -DTRACE"))


def test_a_deleted_file_whose_loop_went_into_another(root):
    commit(root, {"a.c": LAG_0 + SMOOTH, "b.c": "int x;\n"})
    git("rm", "--quiet", "a.c")
    write(root, {"b.c": "int x;\n" + LAG_1 + SMOOTH})
    assert errors("b.c") == LOST


def test_a_renamed_file_has_the_flags_of_its_heir(root):
    commit(root, {"old.c": "#ifdef KERNEL\n" + LAG_0 + SMOOTH + "#endif\n"})
    git("mv", "old.c", "z.c")
    write(root, {"added.c": "int x;\n"})
    write_database(root / "build", {root / "added.c": [], root / "z.c": ["-DKERNEL"]})
    assert_guarded(root / "z.c", build=root / "build")


def test_a_library_that_moved_with_its_headers(root):
    commit(root, {"core/k.c": USES_HEADER, "core/include/lag.h": LAG_0})
    git("mv", "core", "moved")
    assert_guarded(root / "moved/include/lag.h", ".", folders=["moved/include"])


def test_a_source_that_is_made_from_a_template_of_another_name(root):
    template = SMOOTH.replace("double", "@REAL@")
    commit(root, {"k.c.in": LAG_0 + template.replace("\n", " /* old */\n")})
    write(root, {"k.c.in": LAG_1 + template, "build/of_double.c": LAG_1 + SMOOTH})
    assert errors("build/of_double.c") == LOST


def test_an_old_loop_that_needs_a_macro_of_the_old_build_is_refused(root):
    commit(root, {"k.c": SMOOTH})
    write(root, {"k.c": SMOOTH.replace("LAG", "DELAY")})
    write_database(root / "build", {root / "k.c": ["-DDELAY=1"]})
    with refused("cannot compare loop smooth#0"):
        errors(build=root / "build")
