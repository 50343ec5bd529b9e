"""Commands that run the program, and their place in the help."""
