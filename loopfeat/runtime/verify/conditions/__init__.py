"""Whether a loop's condition and stated facts held in a run, and what it did where they did."""
