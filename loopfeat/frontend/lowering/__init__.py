"""From pycparser's tree to the typed IR."""
