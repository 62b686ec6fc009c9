"""The sheets of an Excel or OpenDocument workbook."""

from __future__ import annotations

import datetime
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from tcgui.data.naming import listing
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.cells import Cells
from tcgui.files.tables.column import loosely
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.formulas import require_calculated
from tcgui.files.tables.groups import ungrouped
from tcgui.files.tables.header import HEAD_ROWS, find_header
from tcgui.files.tables.numbers import TWO_WAY, is_numeric
from tcgui.files.tables.own_exports import ABOUT_SHEET, DESCRIPTION_KEY
from tcgui.files.tables.table import Table
from tcgui.files.tables.tidying import tidied
from tcgui.limits import require_memory
from tcgui.progress import Progress, Task, check_cancelled
from tcgui.wording import exact_text

_EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def reading_workbook(path: Path, decisions: Decisions) -> Task[dict[str, Table]]:
    """The chosen sheets, or those that hold tables of numbers with columns in common."""
    _require_room(path)
    has_merges = not _is_open_document(path)
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        raise InputError(f"{path.name} is protected by a password. Save a copy without one.") from None
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    decisions.all_sheets = tuple(sheet.name for sheet in sheets)
    visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible and s.name != ABOUT_SHEET]
    names = decisions.given.sheets or visible
    description = _description(book) if ABOUT_SHEET in decisions.all_sheets else None
    tables: dict[str, Table] = {}
    for done, name in enumerate(names):
        if name not in decisions.all_sheets:
            raise InputError(f"{path.name} has no sheet {name!r}; it has {listing(decisions.all_sheets)}.")
        yield Progress(f"Reading sheet {name}", done / len(names))
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        source = f"sheet {name!r} of {path.name}"
        if len(names) == 1 or decisions.given.sheets or _holds_data(sheet):
            tables[name] = replace(_table(sheet, source, has_merges, decisions), description=description)
            require_calculated(path, decisions.all_sheets.index(name) + 1, tables[name])
    if not tables:
        raise InputError(f"No sheet of {path.name} holds a table of numbers.")
    decisions.guessed["sheets"] = tuple(tables)
    if not decisions.given.sheets:
        _require_alike(tables, path)
        if others := [repr(name) for name in decisions.all_sheets if name not in (*tables, ABOUT_SHEET)]:
            decisions.note(f"Sheets of {path.name} left out as hidden or without numbers: {listing(others)}.")
    return tables


def _description(book: CalamineWorkbook) -> bytes | None:
    rows = book.get_sheet_by_name(ABOUT_SHEET, load_merged_cells=False).to_python()
    return next(
        (str(row[1]).encode() for row in rows if row[1:] and row[0] == DESCRIPTION_KEY.decode()), None
    )


def _is_open_document(path: Path) -> bool:
    with path.open("rb") as file:
        return b"opendocument" in file.read(100)


def _require_room(path: Path) -> None:
    """Calamine lays out a sheet's whole extent, and ends the process if memory runs out."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as members:
        for member in members.infolist():
            with members.open(member) as part:
                extent = _EXTENT.search(part.read(2048))
            letters, rows = extent.groups() if extent else (b"", b"0")
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
            require_memory(max(4 * member.file_size, 40 * columns * int(rows)), f"A sheet of {path.name}")


def _holds_data(sheet: CalamineSheet) -> bool:
    """Several of its rows have a number beside something else, as those of a sheet of notes do not."""
    rows = (
        [text for cell in row if (text := _text(cell).strip())] for row in sheet.to_python(nrows=HEAD_ROWS)
    )
    return sum(len(texts) > 1 and any(map(is_numeric, texts)) for texts in rows) > 1


def _require_alike(tables: dict[str, Table], path: Path) -> None:
    first, *others = ({loosely(column.name) for column in table.columns} for table in tables.values())
    if any(2 * len(first & other) <= min(len(first), len(other)) for other in others):
        choices: dict[str, object] = {f"Sheet {name}": (name,) for name in tables}
        question = f"The sheets of {path.name} have different columns. Which should be read?"
        raise AmbiguousInputError(question, "sheets", choices | {"Stack them all": tuple(tables)})


def _table(sheet: CalamineSheet, source: str, has_merges: bool, decisions: Decisions) -> Table:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    head = [[_text(cell) for cell in row] for row in rows[: HEAD_ROWS + (decisions.given.header_line or 0)]]
    header = find_header(head, range(1, len(head) + 1), source, "row", decisions)
    if header.body == len(rows):
        raise InputError(f"There are column names but no rows in {source}.")
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        # A label merged down several rows belongs to each. A merged measurement was made once.
        if header.body <= top < len(rows) and left < len(rows[top]) and not _is_measurement(rows[top], left):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    cells = [_cells(column) for column in zip(*rows[header.body :], strict=True)]
    lines = np.arange(header.body, len(rows)) + 1
    table = tidied(Table(header.columns(cells), lines, (source,), line_word="row"), decisions, header.caption)
    return ungrouped(table, header, decisions)


def _is_measurement(row: list[Any], place: int) -> bool:
    return type(row[place]) is float and not any(cell and isinstance(cell, str) for cell in row[place:])


def _cells(column: Sequence[Any]) -> Cells:
    check_cancelled()
    if all(type(cell) in (float, int) or cell == "" for cell in column):
        return pa.array([None if cell == "" else float(cell) for cell in column], pa.float64())
    texts = [_text(cell) for cell in column]
    if any("," in text for text in texts):
        # Beside text with decimal commas, a true 1.234 must not pass for 1234.
        stored = (type(cell) is float for cell in column)
        texts = [
            t + "0" if is_float and re.match(TWO_WAY, t) else t
            for t, is_float in zip(texts, stored, strict=True)
        ]
    return pa.array(texts, pa.string())


def _text(cell: Any) -> str:
    if type(cell) is float:
        return exact_text(cell)
    if isinstance(cell, datetime.time):
        return cell.isoformat("seconds" if cell.second else "minutes")
    return str(cell)
