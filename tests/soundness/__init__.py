"""Random loops, and an oracle that runs their iterations in other orders."""
