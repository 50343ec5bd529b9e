"""The machines to simulate: from options, from a file, or the one that we run on."""
