"""The column registry, and the row that it gives for each loop."""
