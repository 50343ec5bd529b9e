"""The packages that only this command needs."""

from importlib.util import find_spec

from loopfeat.errors import UsageError, how_to_install


def require_extra() -> None:
    if not all(map(find_spec, ("numpy", "scipy", "pywt"))):
        raise UsageError(f"`phases` needs SciPy and PyWavelets: {how_to_install('phases')}")
