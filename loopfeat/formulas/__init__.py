"""Size formulas as text, in sympy, and evaluated."""
