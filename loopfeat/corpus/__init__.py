"""Finding the files to read, and running the work over them."""
