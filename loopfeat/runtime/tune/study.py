"""The whole of `tune`: the search, the patch, and a row for each loop and variant."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, stdev

from loopfeat.errors import how_to_install
from loopfeat.features.columns import Row
from loopfeat.features.rows import RowSpec, row_of
from loopfeat.features.runs.tune import VARIANTS, Status
from loopfeat.files import refuse_to_overwrite, refuse_unwritable, replacing
from loopfeat.inputs.sources import contained
from loopfeat.runtime.counting import count_loops
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.nesting import Nesting
from loopfeat.runtime.patches import patch_folder, patch_of
from loopfeat.runtime.process import Finished
from loopfeat.runtime.tables import Findings, description_of, keys_of
from loopfeat.runtime.tune import tile_search
from loopfeat.runtime.tune.bench import Bench, Combination
from loopfeat.runtime.tune.journal import Journal, Result
from loopfeat.runtime.tune.request import Request
from loopfeat.runtime.tune.search import OutOfBudgetError, Search
from loopfeat.runtime.tune.targets import layers_of, targets_in, usable_kinds
from loopfeat.runtime.tune.variants.variant import ORIGINAL, Target, Variant
from loopfeat.runtime.tune.winners import chosen_among, confirm
from loopfeat.wording import counted

Progress = Callable[[int, int], None]


def study(
    harness: Harness,
    request: Request,
    spec: RowSpec | None,
    on_run: Callable[[Finished], None] | None = None,
    on_progress: Progress = lambda done, total: None,
) -> Findings:
    started, found = time.monotonic(), Findings(VARIANTS, features=spec.columns if spec else ())
    if request.patch:
        refuse_to_overwrite(
            request.patch, [e.path for e in harness.builder.recipe.inputs if e.path]
        )
        refuse_unwritable(request.patch)
    bench = Bench(harness, request.ignored, on_run)
    found.warnings += _doubts_about_output(bench)
    nesting, kinds = Nesting(harness), usable_kinds(harness, request, found.warnings.append)
    targets = targets_in(harness, count_loops(harness), nesting, kinds, request)
    journal = Journal(harness, request, bench.fingerprint)

    search: Search = Search(
        bench, journal, request, started, lambda: on_progress(*search.runs_done(targets))
    )
    is_done = _search(search, layers_of(targets, nesting), found)
    patched: Combination = {}
    if request.patch:
        best = chosen_among(targets, journal, nesting)
        patched, verdict = confirm(bench, best)
        found.summary += _write_patch(request.patch, patched, verdict)
    setup = json.dumps(description_of(harness, request.repeat))
    for target in targets:
        with contained(target.loop.application):
            features = row_of(target.loop.at({}, spec.default_size), spec.columns) if spec else {}
        for row in _rows(target, journal, patched):
            found.add(features | keys_of(target.loop) | row | {"setup": setup})
    found.summary[:0] = _summary(targets, journal, bench.builds, is_done)
    if is_done:
        journal.discard()
    return found


def _search(search: Search, layers: list[list[Target]], found: Findings) -> bool:
    """Whether it ended within the budget."""
    try:
        for runs in range(1, search.request.repeat + 1):
            search.run_pass(layers, runs)
        for layer in layers:
            if not search.request.budget or not tile_search.tiled_in(layer, search):
                continue
            if not tile_search.is_available():
                found.warnings.append(f"loopfeat: to search tile sizes, {how_to_install('tune')}")
                break
            tile_search.search_tiles(layer, search)
    except OutOfBudgetError:
        return False
    return True


def _doubts_about_output(bench: Bench) -> Iterator[str]:
    if bench.output_varies:
        yield (
            "loopfeat: the program's output differs from run to run, so `output_matches` is empty; "
            "leave times and the like out with --ignore REGEX"
        )
    elif bench.prints_nothing:
        yield "loopfeat: the program prints nothing, so its output cannot show a wrong result"


def _write_patch(path: Path, combination: Combination, verdict: str) -> Iterator[str]:
    if not combination:
        yield f"{path} was not written: {verdict}"
        return
    changes = [
        change for target, variant in combination.items() for change in target.changes(variant)
    ]
    with replacing(path) as stream:
        stream.write(patch_of(changes).encode(errors="surrogateescape"))
    yield f"{path} changes {counted(len(combination), 'loop')}: {verdict}"
    if (folder := patch_folder(change.stretch.file for change in changes)) != Path.cwd():
        yield f"apply it in {folder}"
    if flags := sorted({flag for variant in combination.values() for flag in variant.flags}):
        yield f"build it with {' '.join(flags)}"
    for assumption in dict.fromkeys(
        a.partition(":")[0] for v in combination.values() for a in v.assumptions
    ):
        yield f"it assumes, as `variant_assumes` lists: {assumption}"


def _rows(target: Target, journal: Journal, patched: Combination) -> Iterator[Row]:
    original = journal.get(target, ORIGINAL)
    untried = Result(Status.TOO_SHORT if original and not original.times else Status.NOT_TRIED)
    for variant in (Variant(ORIGINAL), *target.variants):
        result = journal.get(target, variant.name) or untried
        times = list(filter(None, result.times))
        status = Status.TOO_SHORT if result.status is Status.OK and not times else result.status
        yield {
            "variant": variant.name,
            "status": status.value,
            "seconds": journal.seconds(target, variant.name),
            "seconds_cv": stdev(times) / fmean(times) if len(times) > 1 else None,
            "speedup": journal.speedup(target, variant.name),
            "applied": result.applied,
            "output_matches": result.matches,
            "in_patch": patched.get(target) == variant,
            "variant_assumes": "; ".join(variant.assumptions) or None,
            "message": result.message,
            "variant_vectorised": result.vectorised,
        }


def _summary(
    targets: Sequence[Target], journal: Journal, builds: int, is_done: bool
) -> Iterator[str]:
    results = [
        journal.get(target, variant.name) for target in targets for variant in target.variants
    ]
    timed = sum(bool((own := journal.get(target, ORIGINAL)) and own.times) for target in targets)
    if not targets:
        yield "no loop that ran has a variant of these kinds that is proven legal"
    elif not timed and is_done:
        yield "no loop ran long enough to be timed; give the program a larger input"
    else:
        earlier = f" ({journal.resumed:,} in an earlier run)" * bool(journal.resumed)
        tried = counted(len(list(filter(None, results))), "variant")
        yield f"tried {tried}{earlier} of {counted(timed, 'loop')} in {counted(builds, 'build')}"
    if not is_done:
        yield "the budget ran out; the same command goes on from here"
