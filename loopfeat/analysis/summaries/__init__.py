"""What is known of the whole program before any function is executed."""
