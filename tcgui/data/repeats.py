"""Making one measurement of several that fall in one cell."""

from __future__ import annotations

from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Floats, Integers
from tcgui.data.layout import RepeatRule
from tcgui.errors import AmbiguousInputError

_WORDING = {"min": "smallest", "max": "largest"}


def repeat_question(problem: str) -> AmbiguousInputError:
    choices: dict[str, object] = {f"Take the {_WORDING.get(r, r)}": r for r in get_args(RepeatRule)}
    return AmbiguousInputError(f"{problem} How should they be combined?", "repeated", choices)


def combined(keys: NDArray[Any], values: Floats, rule: RepeatRule) -> tuple[Integers, Floats]:
    """For each run of equal keys, where it starts and its one value."""
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    counts = np.diff(starts, append=len(keys))
    if rule == "median":
        ranked = values[np.lexsort((values, keys))]
        return starts, ranked[starts + (counts - 1) // 2] / 2 + ranked[starts + counts // 2] / 2
    if rule in ("first", "last"):
        return starts, values[starts if rule == "first" else starts + counts - 1]
    # A sum that overflows is refused later, as any infinite value is, with its place.
    with np.errstate(over="ignore"):
        reduced = {"min": np.minimum, "max": np.maximum}.get(rule, np.add).reduceat(values, starts)
    return starts, reduced / counts if rule == "mean" else reduced
