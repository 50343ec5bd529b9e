"""Symbolic integers, and the affine questions that isl and barvinok answer about them."""
