"""What everything written to a terminal has in common."""

VERDICT_STYLES = {"parallel": "green", "reduction": "cyan", "serial": "red", "unknown": "yellow"}


def printable(text: str) -> str:
    """One character for one, with none that could steer the terminal."""
    return "".join([c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text])


def seconds_text(seconds: float) -> str:
    for scale, unit in ((1, "s"), (1e3, "ms"), (1e6, "us")):
        if seconds * scale >= 0.9995 or not seconds:
            return (
                f"{seconds * scale:,.0f} {unit}"
                if seconds >= 999
                else f"{seconds * scale:.3g} {unit}"
            )
    return f"{seconds * 1e9:.0f} ns"
