"""Feature files: one writer a format, and the reader behind `read_features`."""
