"""The generator of planted tensors."""

from __future__ import annotations

import re
from typing import cast

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QWidget

from tcgui.data.cells import shape_text
from tcgui.data.planted import Holes, PlantedSpec
from tcgui.errors import InputError
from tcgui.gui.dialogs.base import Dialog
from tcgui.gui.fields import NumberField, whole_number
from tcgui.gui.widgets import choice
from tcgui.limits import MAX_RANK

_HOLES = (
    ("Scattered cells", "cells"),
    ("Gaps", "gaps"),
    ("Whole fibres", "fibres"),
    ("Whole slices", "slices"),
)


class PlantedDialog(Dialog[PlantedSpec]):
    def __init__(self, parent: QWidget) -> None:
        purpose = (
            "Make a tensor of known rank and hide some of it. The truth is kept, to compare the fills with."
        )
        super().__init__(parent, "Planted tensor", purpose, "Generate")
        add, usual = self.form.add, PlantedSpec()
        self.shape = add(
            "Shape", QLineEdit(shape_text(usual.shape)), "The length of each mode, such as 30 x 40 x 50."
        )
        self.rank = add("Rank", whole_number(1, MAX_RANK, usual.rank), "The true number of components.")
        self.noise = add(
            "Noise",
            NumberField(usual.noise),
            "The standard deviation of the noise. True cells are about 1 in size.",
        )
        self.holes = add(
            "Holes",
            choice(_HOLES),
            "Gaps and fibres run along the last mode. Slices are indices of the first.",
        )
        share = QDoubleSpinBox(
            suffix=" %", decimals=2, maximum=99.99, singleStep=5, value=100 * usual.missing
        )
        self.missing = add("Missing", share, "The share of the cells that are hidden.")
        self.coherence = add(
            "Coherence",
            NumberField(usual.coherence),
            "Above 1, one row of each factor is enlarged, which makes the holes harder to fill.",
        )
        self.seed = add(
            "Seed", whole_number(0, 2**31 - 1, usual.seed), "The same seed gives the same tensor."
        )

    def answer(self) -> PlantedSpec:
        lengths = re.split(r"[\s,x×*]+", self.shape.text().strip())
        if not all(length.isdecimal() for length in lengths):
            raise InputError(f"A shape is whole numbers such as 30 x 40 x 50, not '{self.shape.text()}'.")
        return PlantedSpec(
            shape=tuple(map(int, lengths)),
            rank=self.rank.value(),
            noise=self.noise.required(),
            holes=cast(Holes, self.holes.value),
            missing=self.missing.value() / 100,
            coherence=self.coherence.required(),
            seed=self.seed.value(),
        )
