"""The change of units between the user's values and the ones that are fitted."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tcgui.completion.settings import Warp
from tcgui.data.cells import Floats, Indices
from tcgui.data.observations import Observations

# Beyond this, sinh overflows. No real fill comes near it.
_LARGEST_LOG = 300.0
_KEPT_BITS = 26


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
        scaled = values / self.scale(indices)
        if self.warp == "sqrt":
            scaled = np.sign(scaled) * np.sqrt(np.abs(scaled))
        elif self.warp == "log":
            scaled = np.arcsinh(scaled / self.knee) - np.arcsinh(1 / self.knee)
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
                np.clip(values + np.arcsinh(1 / self.knee), -_LARGEST_LOG, _LARGEST_LOG)
            )
        return values * self.scale(indices)


@dataclass(frozen=True)
class TransformChoice:
    """A kind of transform. Its numbers are learned from whichever observations are being fitted."""

    warp: Warp = "none"
    scale_modes: tuple[int, ...] = ()
    normalise: bool = False

    def learn(self, observations: Observations) -> Transform:
        if self.warp == "none" and not self.scale_modes and not self.normalise:
            return Transform()
        sizes = np.abs(observations.values)
        unit = float(sizes.mean()) or 1.0
        sizes, slices = sizes / unit, []
        for mode in self.scale_modes:
            along, counts = observations.indices[:, mode], observations.counts[mode]
            totals = np.bincount(along, sizes, len(counts))
            scales = np.where(totals > 0, totals / np.maximum(counts, 1), 1.0)
            sizes = sizes / scales[along]
            slices.append(SliceScales(mode, observations.axes[mode].name, scales))
        transform = Transform(self.warp, unit, tuple(slices), _knee(observations.values, sizes))
        if not self.normalise:
            return transform
        # The odd factor keeps a round spread away from the powers of two, where rounding changes.
        spread = transform.forward(observations.values, observations.indices).std()
        return replace(transform, grain=0.7 * max(float(spread), 1e-6))


def _knee(values: Floats, sizes: Floats) -> float:
    if (values > 0).all():
        return 1e-3 * float(sizes.min())
    return float(np.quantile(sizes[sizes > 0], 0.1)) if sizes.any() else 1.0
