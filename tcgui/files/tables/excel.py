"""Writing rows to an Excel workbook."""

from __future__ import annotations

import math
import re
import tempfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import xlsxwriter
from numpy.typing import NDArray
from xlsxwriter.exceptions import FileCreateError

from tcgui.errors import InputError
from tcgui.files.tables.column import distinct_names
from tcgui.files.tables.own_exports import ABOUT_SHEET, Description
from tcgui.files.tables.rows import Labels, Sheet, label_texts
from tcgui.progress import Progress, Task, check_cancelled

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
_MAX_CHARACTERS = 32_767


class _Exact(float):
    """XlsxWriter keeps 16 digits of a number, and it can take 17 to give a measurement back unchanged."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def require_sheet_fit(rows: int, columns: int) -> None:
    for count, most, what in ((rows + 1, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if count > most:
            problem = f"The table needs {count:,} {what}, and an Excel sheet holds {most:,}."
            raise InputError(f"{problem} Export CSV or Parquet, or fewer cells.")


def writing_workbook(sheets: Sequence[Sheet], path: Path, description: Description) -> Task[None]:
    titles = [re.sub(r"[\[\]:*?/\\']", " ", sheet.title)[:26].strip() or "sheet" for sheet in sheets]
    # The rows wait in files, which a cancelled export must not leave behind.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        try:
            for sheet, title in zip(sheets, distinct_names(titles, [ABOUT_SHEET], str.lower), strict=True):
                yield from _filling(book, book.add_worksheet(title), sheet)
            about = book.add_worksheet(ABOUT_SHEET)
            about.set_column(0, 0, 24)
            for row, fact in enumerate(description.facts()):
                for place, text in enumerate(fact):
                    _write_text(about, row, place, text[:_MAX_CHARACTERS])
            yield Progress("Packing the workbook", 0.9)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
        finally:
            for page in book.worksheets():
                page.row_data_fh.close()


def _filling(book: Any, page: Any, sheet: Sheet) -> Task[None]:
    bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
    page.freeze_panes(1, 0)
    for place, name in enumerate(sheet.names):
        _write_text(page, 0, place, name, bold)
    entries: dict[int, list[Any]] = {}
    styles: list[Any] = [None] * len(sheet.names)
    row = 0
    for columns, fraction in sheet.batches:
        cells = []
        for place, column in enumerate(columns):
            if isinstance(column, Labels):
                if place not in entries:
                    entries[place], pattern = _entries(column.entries)
                    styles[place] = book.add_format({"num_format": pattern}) if pattern else None
                    longest = max(len(str(entry)) for entry in (sheet.names[place], *entries[place][:1000]))
                    page.set_column(place, place, min(longest + 2, 40))
                cells.append(
                    [entries[place][entry] if entry >= 0 else None for entry in column.rows.tolist()]
                )
            else:
                page.set_column(place, place, min(max(len(sheet.names[place]), 10) + 2, 40))
                cells.append([None if math.isnan(value) else _Exact(value) for value in column.tolist()])
        require_sheet_fit(row + len(cells[0]), len(cells))
        for line in zip(*cells, strict=True):
            row += 1
            check_cancelled()
            for place, cell in enumerate(line):
                if isinstance(cell, float):
                    page.write_number(row, place, cell)
                elif isinstance(cell, str):
                    _write_text(page, row, place, cell, as_text)
                elif cell is not None:
                    page.write_datetime(row, place, cell, styles[place])
        yield Progress("Exporting", 0.9 * fraction)


def _entries(labels: NDArray[Any]) -> tuple[list[Any], str]:
    """Numbers and times where a cell holds them exactly, and otherwise texts, with any format of dates."""
    texts = label_texts(labels).tolist()
    if labels.dtype.kind in "iuf" and (np.abs(labels.astype(float)) < 1e15).all():
        return [_Exact(text) for text in texts], ""
    if labels.dtype.kind == "M" and (labels == labels.astype("M8[s]")).all():
        times = labels.astype("M8[s]").tolist()
        if all(isinstance(time, datetime) and time.year > 1900 for time in times):
            return times, "yyyy-mm-dd hh:mm:ss"[: max(10, len(texts[0]))]
    return texts, ""


def _write_text(page: Any, row: int, place: int, text: str, *style: Any) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"The label {text[:20]!r}… is longer than an Excel cell. Export CSV or Parquet.")
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup.
        page.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    else:
        page.write_string(row, place, text, *style)
