"""`loopfeat phases`: the regions and periods of a run, from a timeline of its loops."""
