"""Edits that change which cells count as observed."""

from __future__ import annotations

import math
from dataclasses import replace

from tcgui.data.areas import Area
from tcgui.data.edits.base import BaseEdit
from tcgui.data.naming import listing
from tcgui.data.observations import Observations, is_coded
from tcgui.errors import InputError


class DeclareMissing(BaseEdit, frozen=True):
    """These values are codes for "not measured"."""

    values: tuple[float, ...]

    def __post_init__(self) -> None:
        if not self.values or not all(map(math.isfinite, self.values)):
            raise InputError("A missing-data code must be a finite number.")

    def apply(self, observations: Observations) -> Observations:
        return observations.keeping(~is_coded(observations.values, self.values))

    @property
    def description(self) -> str:
        return f"Declare {listing([f'{value:.10g}' for value in self.values])} missing"


class SetAside(BaseEdit, frozen=True):
    """The observations in an area become holes, which get filled."""

    area: Area

    def apply(self, observations: Observations) -> Observations:
        return observations.keeping(~self.area.entries(observations))

    @property
    def description(self) -> str:
        return f"Set aside {self.area.description}"


class MarkNotApplicable(BaseEdit, frozen=True):
    """The cells of an area are neither fitted nor filled."""

    area: Area

    def apply(self, observations: Observations) -> Observations:
        region = self.area.region(observations)
        if region.cell_count(observations.shape) == 0:
            return observations
        return replace(observations, excluded=(*observations.excluded, region))

    @property
    def description(self) -> str:
        why = ", never measured," if self.origin == "never-measured" else ""
        return f"Mark {self.area.description}{why} as not applicable"
