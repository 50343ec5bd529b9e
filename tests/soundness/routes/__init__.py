"""Programs in which a pointer takes a random route, and then meets itself in a loop."""
