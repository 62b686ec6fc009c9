"""Which two modes a map shows, and what is done with the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.data.axis import Axis, index_text
from tcgui.data.cells import Indices, Integers


@dataclass(frozen=True)
class Slicing:
    rows: int
    columns: int
    fixed: tuple[int | None, ...]
    """For each mode its chosen index; None for the two that are shown, and for those pooled."""

    @property
    def others(self) -> tuple[int, ...]:
        return tuple(mode for mode in range(len(self.fixed)) if mode not in (self.rows, self.columns))

    @property
    def pooled(self) -> tuple[int, ...]:
        return tuple(mode for mode in self.others if self.fixed[mode] is None)

    def cell(self, row: int, column: int, pooled_at: Sequence[int] | None = None) -> tuple[int, ...]:
        """The cell of the tensor at a place on the map. Pooled modes take their index from `pooled_at`."""
        base = pooled_at or (0,) * len(self.fixed)
        cell = [base[mode] if index is None else index for mode, index in enumerate(self.fixed)]
        cell[self.rows], cell[self.columns] = row, column
        return tuple(cell)

    def cells(self, rows: Integers, columns: Integers) -> Indices:
        """The cells of a grid on the map, row by row."""
        cells = np.empty((len(rows), len(columns), len(self.fixed)), np.int32)
        cells[:] = self.cell(0, 0)
        cells[..., self.rows], cells[..., self.columns] = rows[:, None], columns
        return cells.reshape(-1, len(self.fixed))

    def place(self, cell: Sequence[int] | None) -> tuple[int, int] | None:
        """Where a cell lies on the map, if it does."""
        if cell is None or any(index not in (None, at) for index, at in zip(self.fixed, cell, strict=True)):
            return None
        return cell[self.rows], cell[self.columns]

    def describe(self, axes: Sequence[Axis]) -> str:
        """The other modes in the user's labels, such as `day 3, every hour`."""
        return ", ".join(
            f"every {axes[mode].name}"
            if (index := self.fixed[mode]) is None
            else index_text(axes[mode], index)
            for mode in self.others
        )


def first_modes(axes: Sequence[Axis]) -> tuple[int, int]:
    """The rows and columns to show until the user chooses others: a geographic map, if the data have one."""
    longer = [mode for mode, axis in enumerate(axes) if axis.size > 1]
    by_units = {axes[mode].attributes.get("units"): mode for mode in longer}
    if "degrees_north" in by_units and "degrees_east" in by_units:
        return by_units["degrees_north"], by_units["degrees_east"]
    return (longer[0], longer[1]) if len(longer) > 1 else (0, 1)
