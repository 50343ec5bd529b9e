"""A loop's accesses, sorted into alias sets and given coordinates."""
