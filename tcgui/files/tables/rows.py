"""A result as the rows of a table: long, or wide if it came so."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tcgui.completion.status import Status
from tcgui.data.axis import Axis, time_texts
from tcgui.data.cells import Integers, block_cells
from tcgui.data.clock import UTC_OFFSET, WALL_OFFSET, wall_times
from tcgui.data.naming import labels_of
from tcgui.data.observations import Observations
from tcgui.data.unfolding import WholeMode, folded_cells, whole_modes
from tcgui.files.blocks import CELLS_AT_ONCE, FIELDS, Choice, cell_blocks, cell_count, slabs
from tcgui.files.tables.cells import Cells
from tcgui.files.tables.column import distinct_names
from tcgui.files.tables.own_exports import field_name
from tcgui.progress import check_cancelled

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_LabelColumn = tuple[str, int, NDArray[Any]]
"""Its name, the mode that it follows, and its entry for each index."""
_STATUS_WORDS = [status.name.lower() for status in sorted(Status)]


@dataclass(frozen=True, eq=False)
class Labels:
    """A column that repeats a few entries, which a format then has to spell only once."""

    entries: NDArray[Any]
    rows: Integers
    """For each row its entry, or -1 for none."""


Batch = tuple[list[Labels | NDArray[np.float64]], float]
"""The columns of some rows, and the share of all rows that they complete."""


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    names: Sequence[str]
    batches: Iterator[Batch]
    """There is always one, perhaps empty."""


class Arrangement:
    """The columns of an export. Chosen cells are always listed one to a row."""

    def __init__(self, observations: Observations, cells: Choice) -> None:
        layout, modes = observations.layout, whole_modes(observations.axes)
        headed = layout.header_mode if layout and cells is None and len(modes) > 1 else None
        self.header = next((mode for mode in modes if mode.axis.name == headed and mode.axis.size > 1), None)
        self.modes = [mode for mode in modes if mode is not self.header]
        self.shape = tuple(mode.axis.size for mode in self.modes)
        self.row_count = math.prod(self.shape) if cells is None else cell_count(observations, cells)
        self._observations, self._cells = observations, cells

    @property
    def column_count(self) -> int:
        labels = sum(1 + len(mode.axis.annotations) for mode in self.modes)
        return labels + len(FIELDS) * (self.header.axis.size if self.header else 1)

    def sheet(self, result: Result) -> Sheet:
        fields = list(FIELDS)
        if self.header is not None:
            headings = label_texts(own_labels(self.header.axis)).tolist()
            fields = distinct_names([field_name(label, field) for field in FIELDS for label in headings])
        leading, trailing = self._label_columns()
        names = distinct_names([name for name, _, _ in leading + trailing], fields)

        def batches() -> Iterator[Batch]:
            for indices, numbers, fraction in self._blocks(result):
                before, after = ([Labels(e, indices[m]) for _, m, e in side] for side in (leading, trailing))
                *bounded, statuses = (field.reshape(-1, len(fields) // len(FIELDS)).T for field in numbers)
                words = [Labels(np.array(_STATUS_WORDS), status) for status in statuses]
                yield [*before, *(column for field in bounded for column in field), *words, *after], fraction

        return Sheet(FIELDS[0], [*names[: len(leading)], *fields, *names[len(leading) :]], batches())

    def _label_columns(self) -> tuple[list[_LabelColumn], list[_LabelColumn]]:
        """Those before the values and those after. Before them, a constant one would reopen as a mode."""
        leading: list[_LabelColumn] = []
        trailing: list[_LabelColumn] = []
        for place, mode in enumerate(self.modes):
            leading.append((mode.axis.name, place, own_labels(mode.axis)))
            for name, entries in further_labels(mode.axis).items():
                is_constant = (entries == entries[0]).all()
                (trailing if is_constant else leading).append((name, place, entries))
        came = self._observations.layout.columns if self._observations.layout else ()
        mode_names = [mode.axis.name for mode in self.modes]
        if [name for name in came if name in mode_names] == mode_names:
            leading.sort(key=lambda column: came.index(column[0]) if column[0] in came else len(came))
        return leading, trailing

    def _blocks(self, result: Result) -> Iterator[tuple[list[Integers], list[NDArray[Any]], float]]:
        if self._cells is not None:
            for block in cell_blocks(result, self._cells):
                indices = [mode.indices_of(block.indices) for mode in self.modes]
                yield indices, list(block.fields.values()), block.progress.fraction or 0.0
            return
        modes: list[WholeMode] = [*self.modes, *([self.header] if self.header else [])]
        shape, done = tuple(mode.axis.size for mode in modes), 0
        width = shape[-1] if self.header else 1
        # Each column of a batch has a cost of its own, so a wide table needs many rows at once.
        for slab in slabs(self.shape, max(CELLS_AT_ONCE // width, min(256, (1 << 21) // width + 1))):
            check_cancelled()
            cells = block_cells([*slab, slice(None)][: len(shape)], shape)[0]
            done += len(cells) // width
            yield list(cells[::width].T), list(result.at(folded_cells(modes, cells))), done / self.row_count


def own_labels(axis: Axis) -> NDArray[Any]:
    """Distinct numbers, times or texts. Times with offsets from UTC are spelled out with them."""
    if axis.labels is None:
        return np.arange(axis.size)
    offsets = axis.annotations.get(
        UTC_OFFSET, axis.annotations.get(WALL_OFFSET, axis.attributes.get(UTC_OFFSET))
    )
    if axis.labels.dtype.kind == "M" and offsets is not None:
        times = time_texts(wall_times(axis))
        times = times if " " in times[0] else np.strings.add(times, " 00:00")
        return np.strings.add(times, np.asarray(offsets, str))
    if len(np.unique(axis.labels)) < axis.size:
        return np.array(labels_of(axis, np.arange(axis.size)))
    return axis.labels


def further_labels(axis: Axis) -> dict[str, NDArray[Any]]:
    return {
        name: entries for name, entries in axis.annotations.items() if name not in (UTC_OFFSET, WALL_OFFSET)
    }


def label_texts(entries: NDArray[Any]) -> NDArray[np.str_]:
    return Axis("", len(entries), entries).texts


def taken(entries: Cells, rows: Integers) -> Cells:
    return entries.take(pa.array(rows, mask=rows < 0))
