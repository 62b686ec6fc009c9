"""The table formats of an export."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tcgui.data.observations import Observations
from tcgui.data.unfolding import whole_modes
from tcgui.files.blocks import Choice
from tcgui.files.tables.own_exports import Description
from tcgui.files.tables.rows import Arrangement
from tcgui.files.tables.sinks import writing_columns, writing_text
from tcgui.progress import Task

if TYPE_CHECKING:
    from tcgui.completion.result import Result


def writing_csv(result: Result, path: Path, cells: Choice) -> Task[None]:
    return writing_text(Arrangement(result.observations, cells).sheet(result), path, ",")


def writing_tsv(result: Result, path: Path, cells: Choice) -> Task[None]:
    return writing_text(Arrangement(result.observations, cells).sheet(result), path, "\t")


def writing_parquet(result: Result, path: Path, cells: Choice) -> Task[None]:
    return writing_columns(
        Arrangement(result.observations, cells).sheet(result), path, description_of(result)
    )


def writing_excel(result: Result, path: Path, cells: Choice) -> Task[None]:
    from tcgui.files.tables.excel import writing_workbook

    sheet = Arrangement(result.observations, cells).sheet(result)
    return writing_workbook([sheet], path, description_of(result))


def require_excel_fit(observations: Observations, cells: Choice) -> None:
    from tcgui.files.tables.excel import require_sheet_fit

    arrangement = Arrangement(observations, cells)
    excluded = sum(region.cell_count(observations.shape) for region in observations.excluded)
    require_sheet_fit(arrangement.row_count - excluded * isinstance(cells, str), arrangement.column_count)


def description_of(result: Result) -> Description:
    observations = result.observations
    axes = [mode.axis for mode in whole_modes(observations.axes)]
    return Description(
        observations.name,
        result.method,
        observations.attributes,
        {axis.name: axis.attributes for axis in axes if axis.attributes},
        observations.layout.header_mode if observations.layout else None,
        tuple(axis.name for axis in axes),
    )
