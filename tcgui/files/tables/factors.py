"""The factor matrices as labelled tables."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.cells import Floats
from tcgui.errors import InputError
from tcgui.files.atomic import atomic_path
from tcgui.files.blocks import CELLS_AT_ONCE
from tcgui.files.tables.column import distinct_names
from tcgui.files.tables.rows import Batch, Labels, Sheet, further_labels, label_texts, own_labels
from tcgui.files.tables.sinks import writing_columns, writing_text
from tcgui.files.tables.writing import description_of
from tcgui.progress import finish

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


def factor_format(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(
            f"Factors are written as a table: end '{Path(path).name}' in {', '.join(_SUFFIXES)}."
        )
    return suffix


def write_factors(result: Result, path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """A workbook gets a sheet for each mode, and the other formats one table of all modes."""
    from tcgui.completion.analysis.comparing import in_order

    suffix, axes, factors = factor_format(path), result.observations.axes, in_order(result.model).factors
    components = [f"component {number + 1}" for number in range(result.model.rank)]
    with atomic_path(path, overwrite) as draft:
        if suffix == ".xlsx":
            from tcgui.files.tables.excel import require_sheet_fit, writing_workbook

            require_sheet_fit(max(result.observations.shape), len(components))
            sheets = [_of_mode(axis, factor, components) for axis, factor in zip(axes, factors, strict=True)]
            finish(writing_workbook(sheets, draft, description_of(result)))
        elif suffix == ".parquet":
            finish(writing_columns(_of_all(axes, factors, components), draft, description_of(result)))
        else:
            finish(writing_text(_of_all(axes, factors, components), draft, "," if suffix == ".csv" else "\t"))


def _of_mode(axis: Axis, factor: Floats, components: list[str]) -> Sheet:
    further = further_labels(axis)
    labels = [Labels(entries, np.arange(axis.size)) for entries in (own_labels(axis), *further.values())]
    names = distinct_names([axis.name, *further], components)
    return Sheet(axis.name, [*names, *components], _batches(labels, factor))


def _of_all(axes: tuple[Axis, ...], factors: tuple[Floats, ...], components: list[str]) -> Sheet:
    owners = np.repeat(np.arange(len(axes)), [axis.size for axis in axes])
    texts = np.concatenate([label_texts(own_labels(axis)) for axis in axes])
    names = ["mode", "label"]
    labels = [Labels(np.array([axis.name for axis in axes]), owners), Labels(texts, np.arange(len(texts)))]
    for mode, axis in enumerate(axes):
        rows = np.where(owners == mode, np.arange(len(owners)) - np.searchsorted(owners, mode), -1)
        for name, entries in further_labels(axis).items():
            names.append(name)
            labels.append(Labels(entries, rows))
    return Sheet(
        "factors", distinct_names(names, components) + components, _batches(labels, np.vstack(factors))
    )


def _batches(labels: list[Labels], matrix: Floats) -> Iterator[Batch]:
    for start in range(0, len(matrix), CELLS_AT_ONCE):
        some = slice(start, start + CELLS_AT_ONCE)
        columns = [Labels(column.entries, column.rows[some]) for column in labels]
        yield [*columns, *matrix[some].T], min(some.stop / len(matrix), 1.0)
