"""What each statement reads and writes, and what other threads may do meanwhile."""
