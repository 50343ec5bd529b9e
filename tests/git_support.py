"""Small projects under git, laid out as CMake leaves them."""

import json
import shlex
import subprocess


def git(*arguments, cwd=None):
    settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"]
    command = ["git", *[word for setting in settings for word in ("-c", setting)], *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def commit(root, files=None):
    write(root, {".gitignore": "build\n", **(files or {})})
    if not (root / ".git").exists():
        git("init", "--quiet", cwd=root)
    git("add", "--all", cwd=root)
    git("commit", "--quiet", "--allow-empty", "-m", "Change", cwd=root)


def add_submodule(root, path, files):
    commit(root / path, files)
    git("submodule", "add", "--quiet", f"./{path}", path, cwd=root)
    git("submodule", "absorbgitdirs", cwd=root)
    commit(root)


def write_database(build, flags_by_file):
    entries = [
        {
            "directory": str(build),
            "command": shlex.join(["cc", *map(str, flags), "-c", str(file)]),
            "file": str(file),
        }
        for file, flags in flags_by_file.items()
    ]
    write(build, {"compile_commands.json": json.dumps(entries)})


def including(*files):
    return "".join(f'#include "{file}"\n' for file in files)
