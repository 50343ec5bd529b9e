"""A nest's tile sizes and orders are too many to list, so Optuna picks among them."""

from collections.abc import Sequence
from importlib.util import find_spec

from loopfeat.runtime.tune.search import Search
from loopfeat.runtime.tune.variants.reordering import Band
from loopfeat.runtime.tune.variants.variant import Target

_SMALLEST, _LARGEST = 2, 10
_TRIALS_A_LOOP = 12
# Of the layer's time. Lesser nests are not worth builds of their own.
_LEAST_SHARE = 0.05


def is_available() -> bool:
    return find_spec("optuna") is not None


def tiled_in(layer: Sequence[Target], search: Search) -> dict[Target, Band]:
    return {
        target: band
        for target in layer
        if any(variant.kind == "tile" for variant in target.variants)
        and search.weight([target]) > _LEAST_SHARE * search.weight(layer)
        and (band := Band.of(target.loop))
    }


def search_tiles(layer: Sequence[Target], search: Search) -> None:
    """The seed is fixed, so a search that resumes first asks what it has answers to."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    bands = tiled_in(layer, search)
    studies = {
        t: optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
        for t in bands
    }
    for _ in range(max((_TRIALS_A_LOOP * len(band.headers) for band in bands.values()), default=0)):
        asked = {}
        for target, band in bands.items():
            trial = studies[target].ask()
            sizes = [
                2 ** trial.suggest_int(f"size{n}", _SMALLEST, _LARGEST)
                for n in range(len(band.headers))
            ]
            order = band.orders[trial.suggest_categorical("order", list(range(len(band.orders))))]
            asked[target] = trial, (variant := band.tiled(sizes, order))
            target.variants += [variant] * (variant not in target.variants)
        search.run_pass([layer], 1)
        for target, (trial, variant) in asked.items():
            studies[target].tell(trial, search.journal.speedup(target, variant.name) or 0)
    for runs in range(2, search.request.repeat + 1):
        search.run_pass([layer], runs)
