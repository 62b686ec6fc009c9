"""Refusing a bad number among the settings of a fit. Importing it does not load the compiler."""

from __future__ import annotations

import math
from numbers import Integral, Real

from tcgui.errors import InputError


def require_whole(name: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or not least <= int(value) <= most:
        raise InputError(f"The {name} must be a whole number from {least} to {most:,}, not {value!r}.")


def require_finite(name: str, value: object, least: float = -math.inf) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and float(value) >= least):
        bound = f", {least:g} or more" if math.isfinite(least) else ""
        raise InputError(f"The {name} must be a finite number{bound}, not {value!r}.")
