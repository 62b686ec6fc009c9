"""One table from one or more files and sheets."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow as pa

from tcgui.errors import InputError
from tcgui.files.archive import explained
from tcgui.files.tables.cells import Cells, chained
from tcgui.files.tables.column import Column, distinct_names, loosely
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.delimited import reading_text
from tcgui.files.tables.table import Table
from tcgui.progress import Task, between

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def loading(paths: Sequence[Path], decisions: Decisions) -> Task[Table]:
    found: list[tuple[str, str, Table]] = []
    for done, (path, label) in enumerate(zip(paths, _file_labels(paths), strict=True)):
        with explained(path):
            sheets = yield from between(done / len(paths), (done + 1) / len(paths), _sheets(path, decisions))
        found += [(label, sheet if len(sheets) > 1 else "", table) for sheet, table in sheets.items()]
    if len(found) == 1:
        return found[0][2]
    labels = [f"{file} {sheet}".strip() if len(paths) > 1 else sheet for file, sheet, _ in found]
    return _stacked([table for *_, table in found], "file" if len(paths) > 1 else "sheet", labels)


def _sheets(path: Path, decisions: Decisions) -> Task[dict[str, Table]]:
    with path.open("rb") as file:
        head = file.read(5)
    if head.startswith(_WORKBOOK_SIGNATURES):
        from tcgui.files.tables.workbook import reading_workbook

        return (yield from reading_workbook(path, decisions))
    if head == b"PAR1\x15":
        from tcgui.files.tables.parquet import reading_parquet

        return {"": (yield from reading_parquet(path, decisions))}
    return {"": (yield from reading_text(path, decisions))}


def _file_labels(paths: Sequence[Path]) -> list[str]:
    """The shortest kind of name that tells the files apart."""
    whole = [path.absolute() for path in paths]
    stems = [path.stem for path in paths]
    if len(set(stems)) == len(paths):
        return stems
    if len(set(whole)) < len(paths):
        raise InputError("One file is given twice.")
    if len({path.anchor for path in whole}) > 1:  # Windows drives have no folder in common.
        return [path.as_posix() for path in whole]
    common = os.path.commonpath([path.parent for path in whole])
    return [path.relative_to(common).as_posix() for path in whole]


def _stacked(tables: Sequence[Table], name: str, labels: Sequence[str]) -> Table:
    """Columns are aligned by their names, and a first column says where each row is from."""
    corner = tables[0].columns[0]
    models: dict[str, Column] = {}
    spellings: dict[str, str] = {}
    parts: list[dict[str, Cells]] = []
    for table in tables:
        own = {column.name for column in table.columns}
        part = {}
        for column in table.columns:
            key = spellings.get(loosely(column.name), column.name)
            # The corner of a matrix may be blank, or hold a title of its own.
            if column is table.columns[0] and key not in models and table.find(corner.name) is None:
                key = corner.name
            key = column.name if key in own or key in part else key
            models.setdefault(key, column)
            spellings.setdefault(loosely(key), key)
            part[key] = column.cells
        parts.append(part)
    lengths = [len(table) for table in tables]
    sources = pa.array(labels, pa.string()).take(np.repeat(np.arange(len(tables)), lengths))
    columns = [Column(distinct_names([name], list(models))[0], sources, is_mode=True)]
    for key, model in models.items():
        columns.append(replace(model, cells=chained([part.get(key) for part in parts], lengths)))
    return Table(
        tuple(columns),
        np.concatenate([table.lines for table in tables]),
        tuple(table.sources[0] for table in tables),
        tuple(accumulate([0, *lengths[:-1]])),
        tables[0].line_word,
    )
