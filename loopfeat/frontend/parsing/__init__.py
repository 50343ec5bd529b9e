"""From preprocessed text to pycparser's tree, past whatever cannot be read."""
