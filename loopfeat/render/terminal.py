"""What everything written to a terminal has in common."""

VERDICT_STYLES = {"parallel": "green", "reduction": "cyan", "serial": "red", "unknown": "yellow"}


def printable(text: str) -> str:
    """One character for one, with none that could steer the terminal."""
    return "".join([c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text])
