"""A loop as it is written: its operations, its nest and its directive."""
