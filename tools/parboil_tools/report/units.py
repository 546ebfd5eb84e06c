"""Numbers for people: three figures and a unit. What is not known is left blank."""

from math import floor, log10


def figures(value: float | None) -> str:
    if not value:
        return ""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.{max(0, 2 - floor(log10(rounded)))}f}"


def duration(milliseconds: float | None) -> str:
    if not milliseconds:
        return ""
    if milliseconds >= 999.5:
        return f"{figures(milliseconds / 1e3)} s"
    if milliseconds >= 0.9995:
        return f"{figures(milliseconds)} ms"
    return f"{figures(milliseconds * 1e3)} µs"


def factor(value: float | None) -> str:
    return f"{figures(value)}\N{MULTIPLICATION SIGN}" if value else ""


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.{1 if share < 0.0995 else 0}%}"
