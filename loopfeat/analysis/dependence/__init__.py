"""Which iterations of a loop depend on which, and the verdict that follows."""
