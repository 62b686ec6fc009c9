"""The numbers of one slice, read a block at a time."""

from __future__ import annotations

import csv
import io
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.status import Status
from tcgui.data.cells import Codes, Flags, Floats, Integers
from tcgui.data.observations import Observations
from tcgui.gui.maps.slicing import Slicing
from tcgui.progress import check_cancelled
from tcgui.wording import exact_text

if TYPE_CHECKING:
    from tcgui.completion.result import Result


class Quantity(StrEnum):
    COMPLETED = "Completed"
    LOWER = "Lower bound"
    UPPER = "Upper bound"
    STATUS = "Status"
    OBSERVED = "Observed only"


@dataclass(frozen=True)
class Sheet:
    observations: Observations
    slicing: Slicing
    quantity: Quantity = Quantity.OBSERVED
    result: Result | None = None
    """None if and only if the quantity is the observations."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.observations.shape[self.slicing.rows], self.observations.shape[self.slicing.columns]

    def block(self, rows: Integers, columns: Integers) -> tuple[Floats, Codes]:
        """The numbers and statuses of a grid of cells. A hole that no run has filled is undetermined."""
        cells, shape = self.slicing.cells(rows, columns), (len(rows), len(columns))
        if self.result is None:
            numbers = self.observations.at(cells)
            status = np.where(np.isnan(numbers), Status.UNDETERMINED, Status.OBSERVED).astype(np.uint8)
            status[self.observations.is_excluded(cells)] = Status.EXCLUDED
        else:
            found = self.result.at(cells)
            numbers = {Quantity.LOWER: found.lower, Quantity.UPPER: found.upper}.get(
                self.quantity, found.values
            )
            status = found.status
        return numbers.reshape(shape), status.reshape(shape)

    def text(self, rows: Integers, columns: Integers, chosen: Flags, labelled: bool) -> str:
        """The chosen cells of a grid as a spreadsheet takes them: every digit, and nothing for a hole."""
        # It brings in Arrow, which showing the table does not need.
        from tcgui.files.tables.own_exports import guarded

        numbers, status = self.block(rows, columns)
        down, across = (self.observations.axes[mode] for mode in (self.slicing.rows, self.slicing.columns))
        text = io.StringIO()
        writer = csv.writer(text, "excel-tab", lineterminator="\n")
        if labelled:
            writer.writerow(guarded(each) for each in (down.name, *map(across.label, columns)))
        for line, index in enumerate(rows):
            check_cancelled()
            if self.quantity is Quantity.STATUS:
                fields = [Status(code).name.lower() for code in status[line].tolist()]
            else:
                fields = [exact_text(each) for each in numbers[line].tolist()]
            fields = [
                each if kept and each != "nan" else ""
                for each, kept in zip(fields, chosen[line], strict=True)
            ]
            # A lone empty field would be written as a pair of quotes.
            writer.writerow([guarded(down.label(index)), *fields] if labelled else fields * (fields != [""]))
        return text.getvalue()
