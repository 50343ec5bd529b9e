"""`loopfeat scale`: a speed-up as a product of factors, each with its own cure."""
