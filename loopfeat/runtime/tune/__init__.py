"""`loopfeat tune`: timing the legal transformations of each loop, and a patch of the best."""
