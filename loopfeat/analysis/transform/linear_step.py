"""The step of an induction variable as C, for a `linear` clause."""

from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.summaries.indices import redeclared
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Atom, Derived, Poly, Symbol


def steady_parameters(loop: LoopAnalysis) -> dict[Symbol, ir.Variable]:
    """The integer parameters whose names still mean the values that they came in with."""
    own = loop.program.facts.effects.own(loop.info.function)
    hidden = {variable.name for variable in own.declared} | redeclared(loop.info.function.body.span)
    return {
        symbol: parameter
        for symbol, parameter in loop.info.parameters.items()
        if parameter not in own.assigned
        and not parameter.address_taken
        and parameter.name not in hidden
        and (types.size_of(parameter.type) or 0) <= types.LONG.size
    }


def step_in_c(step: Poly, variable: ir.Variable, loop: LoopAnalysis) -> str | None:
    """None unless it is made of parameters that still hold the values that it means."""
    parameters = steady_parameters(loop)

    def of_atom(atom: Atom, is_alone: bool) -> str | None:
        if isinstance(atom, Symbol):
            if (parameter := parameters.get(atom)) is None:
                return None
            is_plain = is_alone and getattr(parameter.type, "signed", False)
            return parameter.name if is_plain else f"(long){parameter.name}"
        if not isinstance(atom, Derived) or atom.kind not in ("min", "max"):
            return None
        if any(types.UNSIGNED_LONG.highest == s.high for s in atom.symbols):
            return None
        one, other = map(of_poly, atom.operands)
        relation = "<" if atom.kind == "min" else ">"
        return one and other and f"({one} {relation} {other} ? {one} : {other})"

    def of_poly(value: Poly) -> str | None:
        """Arithmetic is done in `long`, as the parameters' own types may overflow or wrap."""
        terms = []
        for monomial, coefficient in sorted(value.terms.items(), reverse=True):
            factors = [of_atom(atom, value.as_atom is not None) for atom in monomial]
            if None in factors or abs(int(coefficient)) > types.LONG.highest:
                return None
            is_implied = coefficient == 1 and monomial
            suffix = "L" if any(isinstance(atom, Derived) for atom in monomial) else ""
            number = [] if is_implied else [f"{coefficient}{suffix}"]
            terms.append("*".join([*number, *filter(None, factors)]))
        return " + ".join(terms).replace("+ -", "- ") or "0"

    step = solver.simplified(step, loop.scope.outer_facts)
    text = of_poly(step) if step.denominator == 1 else None
    is_wide = (types.size_of(variable.type) or 0) > types.INT.size
    if text and is_wide and not solver.proves(loop.scope.outer_facts, fn.at_least(step, 0)):
        # clang may multiply the step by an unsigned count, which loses the sign of an `int`.
        return f"{text}L" if step.is_constant else f"(long){text}" if text.isidentifier() else text
    return text
