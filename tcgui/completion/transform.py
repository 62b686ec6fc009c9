"""The change of units between the user's values and the ones that are fitted."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tcgui.completion.settings import Warp
from tcgui.data.cells import Floats, Indices
from tcgui.data.observations import Observations
from tcgui.progress import checked_spans

# Beyond this, sinh overflows. No real fill comes near it.
_LARGEST_LOG = 300.0
_KEPT_BITS = 26
_CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class SliceScales:
    mode: int
    name: str
    scales: Floats


@dataclass(frozen=True, eq=False)
class Transform:
    """Divide by `unit` and by each scaled mode's slice size, then warp. Negative values are allowed."""

    warp: Warp = "none"
    unit: float = 1.0
    slices: tuple[SliceScales, ...] = ()
    knee: float = 1.0
    """The logarithm turns into a straight line below this size, so that it is defined at zero."""
    origin: float = 1.0
    """The size whose logarithm is 0."""
    grain: float = 0.0
    """Digits far below this size are dropped, so that the same data in other units give the same bits."""

    @property
    def description(self) -> str:
        steps = [f"scaled by {' and '.join(part.name for part in self.slices)}"] if self.slices else []
        steps += {"none": [], "sqrt": ["square roots"], "log": ["logarithms"]}[self.warp]
        return ", ".join(steps)

    @property
    def is_identity(self) -> bool:
        return not self.description and self.unit == 1 and not self.grain

    def scale(self, indices: Indices) -> Floats:
        scale = np.full(len(indices), self.unit)
        for part in self.slices:
            scale *= part.scales[indices[:, part.mode]]
        return scale

    def forward(self, values: Floats, indices: Indices) -> Floats:
        if self.is_identity:
            return values
        fitted = np.empty(len(values))
        for span in checked_spans(len(values), _CELLS_AT_ONCE):
            fitted[span] = self._warped(values[span] / self.scale(indices[span]))
        return fitted

    def _warped(self, scaled: Floats) -> Floats:
        if self.warp == "sqrt":
            scaled = np.sign(scaled) * np.sqrt(np.abs(scaled))
        elif self.warp == "log":
            scaled = np.arcsinh(scaled / self.knee) - np.arcsinh(self.origin / self.knee)
        if not self.grain:
            return scaled
        # The error of a logarithm does not shrink with its size.
        sizes = self.grain if self.warp == "log" else np.minimum(np.abs(scaled), self.grain)
        shift = _KEPT_BITS - np.frexp(sizes)[1]
        return np.asarray(np.ldexp(np.rint(np.ldexp(scaled, shift)), -shift))

    def applied(self, observations: Observations) -> Observations:
        if self.is_identity:
            return observations
        return replace(observations, values=self.forward(observations.values, observations.indices))

    def inverse(self, values: Floats, indices: Indices) -> Floats:
        if self.warp == "sqrt":
            values = values * np.abs(values)
        elif self.warp == "log":
            values = self.knee * np.sinh(
                np.clip(values + np.arcsinh(self.origin / self.knee), -_LARGEST_LOG, _LARGEST_LOG)
            )
        return values * self.scale(indices)


@dataclass(frozen=True)
class TransformChoice:
    """A kind of transform. Its numbers are learned from whichever observations are being fitted."""

    warp: Warp = "none"
    scale_modes: tuple[int, ...] = ()
    normalise: bool = False
    positive: bool = False
    """For non-negative factors: the logarithms of positive values stay positive."""

    def learn(self, observations: Observations) -> Transform:
        if self.warp == "none" and not self.scale_modes and not self.normalise:
            return Transform()
        sizes = np.abs(observations.values)
        unit = float(sizes.mean()) or 1.0
        sizes, slices = sizes / unit, []
        for mode in self.scale_modes:
            along, counts = observations.indices[:, mode], observations.counts[mode]
            totals = np.bincount(along, sizes, len(counts))
            known = np.flatnonzero(totals)
            # Smoothness may bridge an empty slice, which then needs a size like its neighbours'.
            scales = (
                np.interp(np.arange(len(counts)), known, totals[known] / counts[known])
                if len(known)
                else np.ones(len(counts))
            )
            sizes = sizes / scales[along]
            slices.append(SliceScales(mode, observations.axes[mode].name, scales))
        origin = float(sizes.min()) / 2 if self.positive else 1.0
        transform = Transform(self.warp, unit, tuple(slices), _knee(observations.values, sizes), origin)
        if not self.normalise:
            return transform
        # The odd factor keeps a round spread away from the powers of two, where rounding changes.
        spread = transform.forward(observations.values, observations.indices).std()
        return replace(transform, grain=0.7 * max(float(spread), 1e-6))


def _knee(values: Floats, sizes: Floats) -> float:
    if (values > 0).all():
        return 1e-3 * float(sizes.min())
    return float(np.quantile(sizes[sizes > 0], 0.1)) if sizes.any() else 1.0
