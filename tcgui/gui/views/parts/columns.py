"""The columns of a table: arrays, and how to word them."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.axis import Axis
from tcgui.data.cells import Indices, Integers
from tcgui.data.observations import Observations
from tcgui.gui.plots.ruler import has_names
from tcgui.wording import exact_text, number_text

MOST_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    help: str
    values: NDArray[Any]
    """What it is sorted by."""
    text: Callable[[Any], str] = number_text
    words: bool = False


def label_column(axis: Axis, indices: Integers) -> Column:
    sentence = f"The label of {axis.name}."
    if has_names(axis) and not axis.ordered:
        return Column(axis.name, sentence, axis.texts[indices], str, words=True)
    return Column(axis.name, sentence, indices, axis.label, words=True)


def cell_columns(observations: Observations, cells: Indices) -> list[Column]:
    return [label_column(axis, along) for axis, along in zip(observations.axes, cells.T, strict=True)]


def spreadsheet_text(columns: Sequence[Column], rows: Integers) -> str:
    """With every digit of the numbers, and nothing for one that is unknown."""
    # It brings in Arrow, which showing a table does not need.
    from tcgui.files.tables.own_exports import guarded

    def field(column: Column, value: Any) -> str:
        if column.words:
            return guarded(column.text(value))
        return "" if np.isnan(value) else exact_text(value)

    text = io.StringIO()
    writer = csv.writer(text, "excel-tab", lineterminator="\n")
    writer.writerow(guarded(column.name) for column in columns)
    writer.writerows([field(column, column.values[row]) for column in columns] for row in rows)
    return text.getvalue()
