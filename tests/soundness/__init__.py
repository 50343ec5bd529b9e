"""Feeds of programs, and judges that hold what loopfeat says of their loops against runs."""
