"""The results as lines of text, or as plain data."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from loopfeat.runtime.verify.results import Result, Status
from loopfeat.runtime.verify.run import Verification
from loopfeat.wording import counted

_MOST_COLUMNS_SHOWN = 3


def lines_of(result: Result) -> Iterator[str]:
    for level, message in _messages(result):
        yield f"{result.loop.position}: {level}: {result.loop.node.id}: {message}"


def _messages(result: Result) -> Iterator[tuple[str, str]]:
    for column, found in result.mismatches.items():
        values = ", ".join(f"{name}={value}" for name, value in found.values.items())
        claimed = f"{found.claimed} at {values}" if values else found.claimed
        yield "mismatch", f"{column} is {claimed}, but the run showed {found.observed}"
    if result.broken_assumption:
        yield "broken assumption", f"pointers overlapped, with {result.broken_assumption}"
    for fact, seen in result.broken_facts.items():
        yield "broken assumption", f'"{fact}" is stated, but the run showed {seen}'
    if (outcomes := result.condition) and outcomes.held + outcomes.failed:
        held = counted(outcomes.held, "execution")
        counts = f"held in {held} and failed in {outcomes.failed:,}"
        yield "condition", f"`{result.loop.parallel_if}` {counts}"
    if result.showed_no_dependence:
        yield "note", "`unknown`, and no dependence on this input: evidence, not proof"
    by_reason = defaultdict(list)
    for column, reason in result.not_checked.items() if not result.is_cut else ():
        by_reason[reason].append(column)
    for reason, columns in by_reason.items():
        more = len(columns) - _MOST_COLUMNS_SHOWN
        shown = ", ".join(columns[:_MOST_COLUMNS_SHOWN]) + f" and {more} more" * (more > 0)
        yield "not checked", f"{shown}: {reason}"


def totals(verification: Verification) -> dict[str, int]:
    results = verification.results
    statuses = Counter(result.status for result in results)
    return {
        **{status.name.lower(): statuses[status] for status in Status},
        "figures_compared": sum(len(result.compared) for result in results),
        "figures_not_checked": sum(len(result.not_checked) for result in results),
        "events": verification.events,
    }


def as_data(verification: Verification) -> dict[str, object]:
    loops = [
        {
            "application_name": result.loop.application,
            "loop_id": result.loop.node.id,
            **asdict(result.loop.position),
            "status": result.status.name.lower(),
            "executions": result.executions,
            "compared": sorted(result.compared),
            "not_checked": result.not_checked,
            "mismatches": {column: asdict(found) for column, found in result.mismatches.items()},
            "broken_assumption": result.broken_assumption,
            "broken_facts": result.broken_facts,
            "condition": result.condition
            and {"text": result.loop.parallel_if, **asdict(result.condition)},
            "showed_no_dependence": result.showed_no_dependence,
        }
        for result in verification.results
    ]
    return {"summary": totals(verification), "loops": loops}
