"""`loopfeat cache`: the misses of a run on simulated caches and cores."""
