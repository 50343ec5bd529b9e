"""The results so far, kept in the cache's folder so that an interrupted search can go on."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from loopfeat.driver.build_id import own_version
from loopfeat.driver.cache import default_folder
from loopfeat.features.runs.tune import Status
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.tables import description_of
from loopfeat.runtime.tune.request import Request
from loopfeat.runtime.tune.variants.variant import ORIGINAL, Target


@dataclass(slots=True)
class Result:
    status: Status
    times: list[float] = field(default_factory=list)
    applied: bool | None = None
    matches: bool | None = None
    message: str | None = None
    vectorised: bool | None = None


class Journal:
    """A line is one result, and a later one replaces an earlier. A damaged line is skipped."""

    def __init__(self, harness: Harness, request: Request, output: bytes) -> None:
        """`output` is a digest of what the program prints, which stands for its input."""
        setup = description_of(harness, request.repeat)
        setup = {name: value for name, value in setup.items() if not name.startswith("environment")}
        texts = [translation.text for translation in harness.program.translations]
        key = repr([own_version(), setup, texts, request.ignored, output]).encode()
        folder = Path(os.path.expanduser(os.environ.get("LOOPFEAT_CACHE_DIR") or default_folder()))
        self.path = folder / "tune" / f"{hashlib.sha256(key).hexdigest()}.jsonl"
        self.results: dict[tuple[str, str], Result] = {}
        if not request.resumes:
            self.discard()
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines():
                with suppress(ValueError, TypeError, KeyError):
                    loop, variant, fields = json.loads(line)
                    self.results[loop, variant] = Result(
                        **fields | {"status": Status(fields["status"])}
                    )
        self.resumed = sum(variant != ORIGINAL for _, variant in self.results)

    def get(self, target: Target, variant: str) -> Result | None:
        return self.results.get((target.key, variant))

    def add(self, target: Target, variant: str, result: Result) -> None:
        self.results[target.key, variant] = result
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a") as file:
                file.write("\n" + json.dumps([target.key, variant, asdict(result)]))

    def seconds(self, target: Target, variant: str) -> float | None:
        """A clock errs only upwards. Sampling errs both ways, and may miss a loop altogether."""
        result = self.get(target, variant)
        times = sorted(filter(None, result.times if result else ()))
        return times[0 if target.has_clock else len(times) // 4] if times else None

    def speedup(self, target: Target, variant: str) -> float | None:
        before, after = self.seconds(target, ORIGINAL), self.seconds(target, variant)
        return before / after if before and after else None

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
