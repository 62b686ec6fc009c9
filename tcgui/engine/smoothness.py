"""A penalty on the differences between neighbouring rows of an ordered mode."""

from __future__ import annotations

from dataclasses import dataclass

from tcgui.data.cells import Floats


@dataclass(frozen=True, eq=False)
class Smoothness:
    """Adds (strength / 2) Σ ‖a_next − a‖² / gap to J, with gaps in units of the median gap."""

    strength: float
    """In the units of the ridge."""
    coordinates: Floats | None = None
    """Each row's place on its axis. Rows are evenly spaced without them."""
