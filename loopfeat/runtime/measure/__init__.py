"""What each loop cost in a real run: counts, times and instructions."""
