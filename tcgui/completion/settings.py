"""What the user may choose about a completion. The defaults choose nothing."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral
from typing import Literal, TypeAlias, get_args

import msgspec
import numpy as np

from tcgui.engine.checks import require_finite, require_whole
from tcgui.errors import InputError
from tcgui.limits import MAX_RANK

Mode: TypeAlias = int | str
Warp: TypeAlias = Literal["none", "sqrt", "log"]


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    rank: int | None = None
    """With a rank, the result is the plain CP model. Without one it is Automatic."""
    ridge: float | None = None
    """λ of the objective. Chosen by validation when not given."""
    nonnegative: bool | tuple[Mode, ...] = False
    seed: int = 0
    starts: int = 3
    tolerance: float = 1e-6
    max_sweeps: int = 500
    transform: Warp | None = None
    """Fit the values' square roots or logarithms. Left out, Automatic chooses and Manual uses none."""
    scale_modes: tuple[Mode, ...] | None = None
    """Modes whose slices are each brought to one size. Left out, Automatic chooses and Manual uses none."""
    minimum: float | None = None
    maximum: float | None = None
    """The valid range: no fill or bound lies outside it."""
    smooth: tuple[Mode, ...] = ()
    """Ordered modes along which the factors are smooth. This can bridge an empty slice."""
    smoothness: float = 0.1
    """The strength of that smoothness, relative to the weight of a typical slice's data."""
    robust: bool = False
    """Give outlying observations less weight."""

    def __post_init__(self) -> None:
        for name in ("nonnegative", "scale_modes", "smooth"):
            msgspec.structs.force_setattr(self, name, _modes(name, getattr(self, name)))
        if self.rank is not None:
            require_whole("rank", self.rank, 1, MAX_RANK)
        require_whole("seed", self.seed, 0, 2**63 - 1)
        require_whole("number of starts", self.starts, 1, 1000)
        require_whole("sweep limit", self.max_sweeps, 1, 10**7)
        for name in ("ridge", "tolerance", "smoothness"):
            if getattr(self, name) is not None or name != "ridge":
                require_finite(name, getattr(self, name), least=0)
        for name in ("minimum", "maximum"):
            if getattr(self, name) is not None:
                require_finite(name, getattr(self, name))
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise InputError(f"The minimum, {self.minimum:g}, is above the maximum, {self.maximum:g}.")
        if self.transform not in (None, *get_args(Warp)):
            raise InputError(f"The transform must be none, sqrt or log, not {self.transform!r}.")

    @property
    def automatic(self) -> bool:
        return self.rank is None


def _modes(name: str, value: object) -> object:
    """One mode alone, or any collection of modes, becomes a tuple."""
    if name == "nonnegative" and isinstance(value, bool | np.bool_):
        return bool(value)
    if name == "scale_modes" and value is None:
        return None
    modes = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not all(isinstance(mode, Integral | str) and not isinstance(mode, bool) for mode in modes):
        raise InputError(f"The setting {name} takes names or numbers of modes, not {value!r}.")
    return tuple(mode if isinstance(mode, str) else int(mode) for mode in modes)
