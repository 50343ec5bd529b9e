"""From Valgrind's profile to the instructions of each loop."""
