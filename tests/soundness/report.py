"""A campaign's figures, as text."""

import textwrap
from collections import Counter

from loopfeat.ir import nodes as ir

_NODE_KINDS = {
    kind.__name__ for base in (ir.Place, ir.Expr, ir.Statement) for kind in base.__subclasses__()
}


def lines_of(tally):
    counts, judged = tally.counts, max(tally.judged, 1)
    yield f"programs: {counts['programs']:,}, of which {counts['thorough']:,} with every claim"
    yield f"loops judged: {tally.judged:,}"
    yield f"true: {tally.claimed_free:,} ({tally.claimed_free / judged:.1%})"
    yield _listed("verdicts", tally.verdicts)
    yield _listed("claims compared", tally.claims)
    if counts["parts"]:
        conditions = tally.conditions
        yield f"loops with a condition: {conditions['judged']:,}"
        yield f"  it held in an execution of two or more iterations: {conditions['held']:,}"
        yield f"  it failed in some execution: {conditions['failed']:,}"
        yield f"  both: {conditions['both']:,}"
        yield _listed("kinds of premise", tally.premises)
        yield _listed("verdicts and conditions not checked", tally.unchecked)
        yield _listed("pragmas", tally.pragmas)
        yield _listed(f"discarded, of {counts['parts']:,} parts", tally.discarded)
        missed = sorted(_NODE_KINDS - tally.nodes.keys())
        reached = f"{len(_NODE_KINDS) - len(missed)} of {len(_NODE_KINDS)}"
        yield f"IR node kinds in judged loops: {reached}; missed: {', '.join(missed) or 'none'}"
        costs = {stage: round(1000 * time / judged, 1) for stage, time in tally.seconds.items()}
        yield _listed("CPU ms a loop", Counter(costs))
        yield f"broken assumptions: {counts['broken assumptions']}"
    yield f"hangs: {counts['hangs']}"
    kinds = Counter(failure.kind for failure in tally.failures)
    yield _listed(f"failures: {kinds.total()}", kinds) if kinds else "failures: 0"


def _listed(title, counter):
    items = "; ".join(f"{name} {count:,}" for name, count in counter.most_common() if count)
    return textwrap.fill(f"{title}: {items or 'none'}", 100, subsequent_indent="  ")
