"""Interchange in an imperfect nest: a dependence-free loop moves inside the loops of its body.

    for (j...) { s[j] = 0; for (k...) s[j] += a[k][j]; }
    for (j...) s[j] = 0;  for (k...) for (j...) s[j] += a[k][j];

Its iterations share nothing, so each may stop after any statement while the others catch up.
"""

from collections.abc import Iterator
from itertools import groupby

from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.shape.nests import band, inner_loops
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.patches import Stretch, UnwritableError, is_blank, side_by_side
from loopfeat.runtime.tune.variants.headers import Header
from loopfeat.runtime.tune.variants.reordering import are_independent, assumptions_of
from loopfeat.runtime.tune.variants.variant import Variant


def sinkings(loop: LoopFeatures) -> Iterator[Variant]:
    analysis, body = loop.analysis, loop.node.body
    frames = inner_loops(analysis.frame)
    if (
        not frames
        or len(band(analysis.frame)) > 1
        or not isinstance(body, ir.Block)
        or not analysis.verdict.is_free
    ):
        return
    own = Header.of(analysis)
    inner = {f.node: Header.of(analysis.program.analysis_of(analysis.info, f)) for f in frames}
    is_simple = all(isinstance(s, ir.Evaluate | ir.If) or s in inner for s in body.statements)
    if (
        not is_simple
        or not inner.keys() <= set(body.statements)
        or not _shares_nothing(analysis, own, inner)
    ):
        return
    whole, written = Stretch.of(loop.node.span), side_by_side(s.span for s in body.statements)
    if whole.text[-1] != "}" or not is_blank(whole.file, written[-1].end, whole.end - 1):
        raise UnwritableError
    # To indent a line that continues the one before would change it.
    if "\\\n" in whole.text:
        raise UnwritableError
    margin = written[0].margin if written[0].starts_line else whole.margin + "  "
    parts: list[str] = []
    for statement, group in groupby(
        zip(body.statements, written, strict=True),
        lambda pair: pair[0] if pair[0] in inner else None,
    ):
        stretches = [stretch for _, stretch in group]
        run = stretches[0].to(stretches[-1])
        if isinstance(statement, ir.Loop):
            header = inner[statement]
            rest = whole.file.text[header.stretch.end : run.end].replace("\n", "\n  ")
            parts.append(f"{header.text}\n{margin}  {own.text}{rest}")
        else:
            parts.append(
                f"{own.text} {{ {run.text} }}" if len(stretches) > 1 else f"{own.text} {run.text}"
            )
    text = "{" + "".join(f"\n{margin}{part}" for part in parts) + f"\n{whole.margin}}}"
    names = [*dict.fromkeys(header.index.name for header in inner.values()), own.index.name]
    yield Variant(f"interchange({','.join(names)})", text, assumptions=assumptions_of([own]))


def _shares_nothing(loop: LoopAnalysis, own: Header, inner: dict[ir.Loop, Header]) -> bool:
    """No value but an index passes from one statement to the next outside its own cells."""
    headers = [own, *inner.values()]
    effects = loop.program.facts.effects.of_loop(loop.node)
    indices = {header.index for header in headers}
    written = {variable.name for variable in effects.assigned}
    # The loops further in keep their indices to one statement, and are carried along whole.
    deeper = {
        v for node in inner for v in loop.program.facts.effects.of_nodes(walk(node.body)).assigned
    }
    declared = effects.declared
    return (
        all(s.variable in indices and not s.keeps_last_value for s in loop.verdict.sharings)
        and not any(map(is_exposed, indices))
        and effects.assigned.keys() <= indices | (deeper & declared)
        and not any(isinstance(node, ir.Jump | ir.Label) for node in walk(loop.node.body))
        and all(h.reads_only_scalars and (h.names & written) == {h.index.name} for h in headers)
        and all(are_independent(own, header) for header in inner.values())
        and all(_is_used_only_in(header, loop.node, inner) for header in inner.values())
    )


def _is_used_only_in(header: Header, outer: ir.Loop, inner: dict[ir.Loop, Header]) -> bool:
    """An inner index that a later statement reads would have another value there."""
    loops = [node for node, each in inner.items() if each.index is header.index]
    return all(
        any(loop.span.holds(node.span) for loop in loops)
        for node in walk(outer.body)
        if isinstance(node, ir.Named) and node.variable is header.index
    )
