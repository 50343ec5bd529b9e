"""Machines from options, from files and from Linux, and the refusal of those that make no sense."""

import re

import pytest

from loopfeat import UsageError
from loopfeat.runtime.cachesim.hardware.host import own_machine
from loopfeat.runtime.cachesim.hardware.machine import Level
from loopfeat.runtime.cachesim.request import Request

LEVELS = (Level(32768, 8, 64), Level(1572864, 12, 64, True, "fifo"))
SHORT = 'cores = 4\nlevels = ["32K,8,64", "1.5M, 12, 64, shared, FIFO"]\n'
FIRST = 'size = "32 KiB"\nways = 8\nline = 64\n'
SECOND = 'size = 1_572_864\nassociativity = 12\nline-size = "64B"\nshared = true\npolicy = "FIFO"\n'


def request(levels=(), cores=None, files=(), by=(), watch=(), granularity=None):
    return Request.of(levels, cores, files, by, watch, granularity)


def machines_in(folder, text, encoding="utf-8", cores=None):
    (folder / "box.toml").write_text(text, encoding)
    return request(files=[str(folder / "box.toml")], cores=cores).machines


@pytest.mark.parametrize(
    "text",
    [
        SHORT,
        f"\ufeff[box]\n{SHORT}".replace("\n", "\r\n"),
        f"[machines.box]\n{SHORT}",
        f'[[machine]]\nname = "box"\n{SHORT}',
        f"[box]\ncores = 4\n[[box.level]]\n{FIRST}[[box.level]]\n{SECOND}",
        f'[machine]\nCores = "4"\n[machine.L2]\n{SECOND}[machine.L1d]\n{FIRST}',
        f'cores = 4\n[cache]\nl1 = ["32kB", 8, 64]\n[cache.l2]\n{SECOND}',
    ],
)
def test_the_ways_of_writing_a_machine(tmp_path, text):
    (machine,) = machines_in(tmp_path, text)
    assert (machine.name, machine.cores, machine.levels) == ("box", 4, LEVELS)


def test_several_machines_with_the_cores_overridden(tmp_path):
    machines = machines_in(tmp_path, f"[b]\n{SHORT}[a]\n{SHORT}", "utf-16", cores=2)
    assert [(machine.name, machine.cores) for machine in machines] == [("b", 2), ("a", 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "describes no machine"),
        ("cores = 4\n[l1]\nsize = 32K\n", 'need quotes, as in size = "32K"'),
        ("cores = 4\nl1 = \u201c32K,8,64\u201d", "straight quotes"),
        (f"cores = 4\n[level]\n{FIRST}[level]\n{FIRST}", "double brackets"),
        (
            f"[a]\n{SHORT.replace('cores', 'core')}",
            "'a': unknown key 'core'; did you mean 'cores'?",
        ),
        ('levels = ["32K,8,64"]', "'cores' is missing"),
        ('cores = true\nlevels = ["32K,8,64"]', "cores must be a whole number"),
        ("cores = 4", "1 to 4 levels of cache, not 0"),
        (f"cores = 4\n[l2]\n{FIRST}", "each from l1 up"),
        ("cores = 4\n[l1]\nsize = 32\nways = 8\nline = 64", "did you mean 32K?"),
        ('cores = 4\n[l1]\nsize = "32K"\nline = 64', "L1: 'ways' is missing"),
        (f'cores = 4\n[l1]\n{FIRST}shared = "no"', "true or false"),
        (f'[[machine]]\nname = "a"\n{SHORT}' * 2, "two machines are called 'a'"),
    ],
)
def test_a_faulty_file_is_told_its_fault(tmp_path, text, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        machines_in(tmp_path, text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levels": ["32K"]}, "--level 32K: expected SIZE,WAYS,LINE"),
        ({"levels": ["32K,0,64"]}, "the ways must be a whole number"),
        ({"levels": ["32K,7,64"]}, "not a whole number of sets"),
        ({"levels": ["48K,8,48"]}, "a power of two"),
        ({"levels": ["900G,8,64"]}, "at most"),
        ({"levels": ["32K,8,64,plru"]}, "'plru' is not"),
        ({"levels": ["1M,8,64", "32K,8,64"]}, "L2 is smaller than L1"),
        ({"levels": ["32K,8,64,shared", "1M,8,64"]}, "L2 is private"),
        ({"levels": ["32K,8,32", "1M,8,64"], "cores": 2}, "lines of one length"),
        ({"cores": 0}, "--cores must be"),
        ({"cores": 1000}, "at most 256 cores"),
        ({"files": ["absent.toml"]}, "absent.toml: No such file"),
        ({"by": ["thread"]}, "'thread' is not one of"),
        ({"by": ["address"]}, "add --watch"),
        ({"granularity": 8}, "--by address"),
        ({"by": ["address"], "watch": ["a"], "granularity": "0"}, "not a size"),
        ({"levels": ["1K,1,64"], "watch": ["0x20-0x10"]}, "the range is empty"),
    ],
)
def test_nonsense_is_refused(options, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        request(**options)


def test_the_caches_that_linux_describes(tmp_path):
    names = "level type size ways_of_associativity coherency_line_size shared_cpu_list"
    caches = ["1 Data 48K 12 64 0,8", "1 Instruction 32K 8 64 0,8", "2 Unified 2048K 16 64 0-3"]
    with pytest.raises(UsageError, match="give them"):
        own_machine(2, tmp_path)
    (tmp_path / "topology").mkdir()
    (tmp_path / "topology/thread_siblings_list").write_text("0,8\n")
    for number, cache in enumerate(caches):
        (folder := tmp_path / f"cache/index{number}").mkdir(parents=True)
        for name, value in zip(names.split(), cache.split(), strict=True):
            (folder / name).write_text(f"{value}\n")
    assert own_machine(2, tmp_path).levels == (
        Level(48 << 10, 12, 64),
        Level(2 << 20, 16, 64, True),
    )
