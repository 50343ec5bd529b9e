"""`loopfeat locks`: the critical sections that cost time, and how to fix them."""
