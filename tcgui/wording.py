"""Numbers, counts and names as text, spelled alike in the window, the terminal and the report."""

from __future__ import annotations

import math
from collections.abc import Mapping


def number_text(value: float, digits: int = 4) -> str:
    """A number as people read it: no exponent and no lost whole digits at everyday sizes."""
    if 1000 <= abs(value) < 1e10:
        return f"{value:,.{max(0, digits - 1 - int(math.log10(abs(value))))}f}".removesuffix(".0")
    return "–" if math.isnan(value) else f"{value + 0.0:.{digits}g}"


def share_text(share: float) -> str:
    """A percentage that reads 0% or 100% only when it is."""
    if 0.9995 <= share < 1:
        return "over 99.9%"
    return f"{100 * share:.3g}%" if share == 0 or share >= 1e-6 else "under 0.0001%"


def rough_share_text(share: float) -> str:
    """A whole percentage for a sentence, never rounded to all or nothing."""
    if share < 0.01:
        return f"{100 * share:.1g}%"
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def exact_text(value: float) -> str:
    """Every digit, so that it reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def size_text(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB", "TB", "PB"):
        if size < 999.5 or unit == "PB":
            break
        size /= 1000
    return f"{size:.3g} {unit}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}" if count < 10**15 else f"{count:.2g} {noun}s"


def with_units(title: str, attributes: Mapping[str, object]) -> str:
    units = attributes.get("units")
    return f"{title} ({units})" if units else title


def printable(text: str) -> str:
    """One line with no control characters, which could steer a terminal and which SVG cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
