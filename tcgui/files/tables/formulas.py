"""Formulas that a script wrote into a workbook, and that no spreadsheet program has worked out."""

from __future__ import annotations

import re
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from tcgui.errors import InputError
from tcgui.files.tables.table import Table

_WITHOUT_RESULT = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*><f[ >][^<]*</f>(?:<v ?/>|<v>0?</v>|</c>)')


def require_calculated(path: Path, sheet: int, table: Table) -> None:
    """Such cells would pass for holes or, from XlsxWriter, for zeros. `sheet` counts from 1."""
    with suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as members:
        if b'fullCalcOnLoad="1"' not in members.read("xl/workbook.xml"):
            return
        content = members.read(f"xl/worksheets/sheet{sheet}.xml")
        cells = _WITHOUT_RESULT.findall(content) if b"</f>" in content else []
        in_table = np.isin([int(row) for _, row in cells], table.lines)
        if in_table.any() and len(cells) == content.count(b"</f>"):
            cell = b"".join(cells[in_table.argmax()]).decode()
            raise InputError(
                f"The formula in cell {cell} of {table.sources[0]} has never been calculated. "
                "Open the workbook in a spreadsheet program and save it again."
            )
