"""Pasting the pragmas that `explain` offers, and comparing runs with the serial one."""

import re
import shutil
from dataclasses import dataclass, replace

from loopfeat.features.advice import suggestion_for

from ..program import Part
from .native import BuildError
from .screen import is_portable
from .tally import Failure

COMPILERS = tuple(filter(shutil.which, ("gcc", "clang")))
_FLAGS = ("-w", "-fopenmp")
_THREADS = (2, 3, 7)
_NO_SPINNING = {"OMP_WAIT_POLICY": "passive", "KMP_BLOCKTIME": "0", "KMP_AFFINITY": "disabled"}
_OWN_PRAGMA = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+omp(?!\s+threadprivate).*$", re.MULTILINE)
_BEFORE_STATEMENT = re.compile(r"([;{}):]|\belse|\bdo)\s*$")


@dataclass(frozen=True)
class Offer:
    """Lines are offsets in the part."""

    part: Part
    lines: range
    # The line, the column and the text of the loop's pragma, and then of those that protect.
    insertions: tuple[tuple[int, int, str], ...]
    reorders_rounding: bool

    def __str__(self):
        return " with ".join(f"`{text}`" for _, _, text in self.insertions)

    def excludes(self, other):
        places = [{entry[:2] for entry in offer.insertions} for offer in (self, other)]
        is_nest = self.lines.start in other.lines or other.lines.start in self.lines
        return self.part is other.part and (is_nest or not places[0].isdisjoint(places[1]))


def offer_for(program, loop):
    """None unless a pragma is offered as the loop stands, and there is a place to paste it."""
    span = loop.node.span
    if any(pragma.binds_to_loop for pragma in loop.node.pragmas):
        return None
    directive = suggestion_for(loop.answer)
    if not directive or not directive.pragma or directive.changes:
        return None
    part, first = program.locate(span.line)
    lines, insertions = part.text.split("\n"), []
    for target, pragma in [(span, directive.pragma), *directive.protected]:
        owner, offset = program.locate(target.line)
        column = target.start.column - 1
        if owner is not part or not target.file.is_main:
            return None
        if not lines[offset].startswith(target.tokens[0].value, column):
            return None
        if target is not span and not _BEFORE_STATEMENT.search(lines[offset][:column]):
            column = 0
        insertions.append((offset, column, pragma))
    is_arithmetic = directive.protected or re.search(r"reduction\([-+*]", directive.pragma)
    reorders = bool(is_arithmetic) and any("reorder" in text for text in loop.assumptions)
    extent = range(first, first + span.end.line - span.line + 1)
    return Offer(part, extent, tuple(dict.fromkeys(insertions)), reorders)


def judge_offers(workshop, program, offers, expected, tally, compilers=COMPILERS):
    if not compilers:
        return
    tally.pragmas["offered"] += len(offers)
    tally.pragmas["with if()"] += sum(" if(" in offer.insertions[0][2] for offer in offers)
    trial = _Trial(workshop, program, expected, tally)
    for batch in _batches(offers):
        for compiler in compilers:
            trial.together([offer for offer in batch if offer not in trial.failed], compiler)


def _batches(offers):
    batches = []
    for offer in offers:
        batch = next((b for b in batches if not any(map(offer.excludes, b))), None)
        if batch is None:
            batches.append(batch := [])
        batch.append(offer)
    return batches


def _pasted(part, offers):
    """By `_Pragma`, so that every line keeps its number."""
    lines = _OWN_PRAGMA.sub("", part.text).split("\n")
    insertions = [entry for offer in offers if offer.part is part for entry in offer.insertions]
    for line, column, pragma in sorted(insertions, reverse=True):
        words = pragma.removeprefix("#pragma ")
        lines[line] = f'{lines[line][:column]}_Pragma("{words}") {lines[line][column:]}'
    return replace(part, text="\n".join(lines))


class _Trial:
    def __init__(self, workshop, program, expected, tally):
        self.workshop, self.program, self.expected, self.tally = workshop, program, expected, tally
        self.failed = set()

    def together(self, offers, compiler):
        if not offers:
            return
        originals = {_pasted(p, offers): p for p in dict.fromkeys(offer.part for offer in offers)}
        pasted = self.program.of(*originals)
        try:
            suspects = self._differences(pasted, originals, compiler)
        except BuildError as error:
            suspects = {originals.get(pasted.locate(line)[0]) for line, _ in error.errors} - {None}
            suspects = suspects or set(originals.values())
            self.together([offer for offer in offers if offer.part not in suspects], compiler)
        else:
            self.tally.pragmas[f"agree under {compiler}"] += sum(
                offer.part not in suspects for offer in offers
            )
        for part in filter(suspects.__contains__, originals.values()):
            own = [offer for offer in offers if offer.part is part]
            plain = self.program.of(_pasted(part, []))
            if not is_portable(self.workshop, plain, self.expected[part], compiler, _FLAGS):
                self.tally.pragmas[f"not compared, as {compiler}'s serial run differs"] += len(own)
                continue
            for offer in own:
                self._alone(offer, compiler)

    def _alone(self, offer, compiler):
        part = _pasted(offer.part, [offer])
        try:
            found = self._differences(self.program.of(part), {part: offer.part}, compiler)
        except BuildError as error:
            self._fail(offer, "pragma does not build", f"{compiler}: {error.summary}")
            return
        if not found:
            self.tally.pragmas[f"agree under {compiler}"] += 1
            return
        setting, ending = found[offer.part]
        if ending.how == "late":
            self.tally.pragmas["not compared, as the run was too slow"] += 1
        elif ending.is_good and offer.reorders_rounding and self._rounds(offer.part, ending):
            self.tally.pragmas["not compared, as reordering changes the rounding"] += 1
        else:
            what = "other output" if ending.is_good else "a crash"
            self._fail(offer, "pragma changes the result", f"{what} under {compiler}, {setting}")

    def _rounds(self, part, ending):
        return "rounded" in (ending.how, self.expected[part].how)

    def _fail(self, offer, kind, message):
        self.failed.add(offer)
        program = self.program.of(offer.part)
        self.tally.failures.append(Failure(kind, f"{offer}: {message}", program, offer.lines.start))

    def _differences(self, pasted, originals, compiler):
        """For each part that ended otherwise than its serial run, the first such run."""
        executable = self.workshop.build(pasted, compiler, _FLAGS)
        self.tally.pragmas["builds"] += 1
        found = {}
        for setting, environment in self._settings(compiler):
            self.tally.pragmas["runs"] += 1
            for part, ending in self.workshop.run(pasted, executable, environment).items():
                if not ending.agrees_with(self.expected[originals[part]]):
                    found.setdefault(originals[part], (setting, ending))
            if len(found) == len(originals):
                break
        return found

    def _settings(self, compiler):
        if compiler == "gcc":
            turns = {"LD_PRELOAD": self.workshop.turns}
            yield "3 threads in reverse order", turns | {"OMP_NUM_THREADS": "3"}
            shuffled = {"OMP_NUM_THREADS": "8", "SOUNDNESS_SHUFFLE": "1"}
            yield "8 threads in shuffled order", turns | shuffled
        for threads in _THREADS:
            yield f"{threads} threads", _NO_SPINNING | {"OMP_NUM_THREADS": str(threads)}
