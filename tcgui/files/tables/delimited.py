"""CSV, TSV and their kin. Arrow reads each block that is regular, and Python's reader any that is not."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from tcgui.data.cells import Integers
from tcgui.errors import InputError
from tcgui.files.kinds import unpacked
from tcgui.files.tables.column import Cells
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.header import HEAD_ROWS, find_header
from tcgui.files.tables.table import Table
from tcgui.files.tables.tidying import tidied
from tcgui.limits import require_memory
from tcgui.progress import Progress, Task, check_cancelled

BLOCK_SIZE = 1 << 22
_DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}


@dataclass(frozen=True, eq=False)
class _Block:
    columns: list[Cells]
    lines: Integers
    short_lines: list[int]


def reading_text(path: Path, decisions: Decisions) -> Task[Table]:
    require_memory(5 * path.stat().st_size, f"Reading {path.name}")
    with path.open("rb") as file:
        data = unpacked(file).read()
    encodings = ["utf_8", "utf_16", "cp1252"]
    match = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=10).best()
    if match is None or b"\0\0\0\0" in data[:4096]:
        raise InputError(f"{path.name} is damaged, or is in no format that tcgui reads.")
    stream = io.BytesIO(data)
    text = io.TextIOWrapper(stream, match.encoding)
    head = list(islice(text, HEAD_ROWS + max(decisions.given.header_line or 0, 0)))
    head[:1] = [line.removeprefix("\ufeff") for line in head[:1]]
    name = decisions.guessed["delimiter"] = decisions.given.delimiter or _delimiter(head)
    delimiter = _DELIMITERS[name]
    lines, rows = zip(*_records(head, delimiter, 1, path.name), strict=True)
    header = find_header(rows, lines, path.name, "line", decisions)
    widths = Counter(len(row) for row in rows[header.body :] if len(row) > 1)
    usual = max(widths, key=lambda width: (widths[width], -width), default=1)
    width = max(len(header.names), usual) if header.names else max(widths, default=1)
    if (
        header.names
        and usual > len(header.names)
        and any(any(row[width - 1 :]) for row in rows[header.body :])
    ):
        width = len(header.names)
        # R names every column but the first, whose labels are distinct.
        if widths.keys() == {width + 1} and len({row[0] for row in rows if row}) == sum(map(bool, rows)):
            header, width = replace(header, names=["", *header.names]), width + 1

    line = lines[header.body] if header.body < len(lines) else len(head) + 1
    blocks = []
    for piece in _pieces("".join(head[line - 1 :]), text):
        count = piece.count("\n") + (not piece.endswith("\n"))
        block = _regular(piece, delimiter, width, line, count)
        blocks.append(block or _irregular(piece, delimiter, width, line, path.name))
        line += count
        yield Progress(f"Reading {path.name}", stream.tell() / len(data))
    if not blocks:
        raise InputError(f"{path.name} has column names but no rows.")
    cells = [
        pa.chunked_array([chunk for block in blocks for chunk in block.columns[place].chunks], pa.string())
        for place in range(width)
    ]
    table = Table(header.columns(cells), np.concatenate([block.lines for block in blocks]), (path.name,))
    table = tidied(table, decisions)
    _check_short_rows(table, [line for block in blocks for line in block.short_lines], decisions)
    return table


def _delimiter(head: list[str]) -> str:
    if declared := re.fullmatch(r'"?sep=(.)"?\n', head[0] if head else ""):
        return next((name for name, mark in _DELIMITERS.items() if mark == declared[1]), "comma")
    lines = [re.sub(r'"[^"]*"', "", line) for line in head if line.strip()]
    counts = {name: Counter(line.count(mark) for line in lines) for name, mark in _DELIMITERS.items()}
    agreeing = {name: max((n for k, n in found.items() if k), default=0) for name, found in counts.items()}
    # Spaces and decimal commas come in tables of every kind, so they count only where nothing else does.
    for name in _DELIMITERS:
        if name != "space" and 2 * counts[name][0] < len(lines) and agreeing[name] >= agreeing["comma"] - 2:
            return name
    best = max(agreeing, key=agreeing.__getitem__)
    return best if agreeing[best] else "comma"


def _records(
    lines: Iterable[str], delimiter: str, first: int, source: str
) -> Iterator[tuple[int, list[str]]]:
    """Each record, and the line on which it begins."""
    stripped = (line.strip() + "\n" for line in lines) if delimiter == " " else lines
    reader = csv.reader(stripped, delimiter=delimiter, skipinitialspace=True)
    line = first
    try:
        for record in reader:
            yield line, record
            line = first + reader.line_num
    except csv.Error:
        raise _unclosed(line, source) from None


def _unclosed(line: int, source: str) -> InputError:
    return InputError(f"A field on line {line} of {source} has no end: a quote is open, or it is cut short.")


def _pieces(start: str, text: TextIO) -> Iterator[str]:
    """Runs of whole records."""
    while piece := start + text.read(BLOCK_SIZE) + text.readline():
        start, rest = "", []
        is_open = '"' in piece and piece.count('"') % 2
        while is_open and (line := text.readline()):
            rest.append(line)
            is_open ^= line.count('"') % 2
        yield piece + "".join(rest)


def _regular(piece: str, delimiter: str, width: int, line: int, count: int) -> _Block | None:
    if delimiter == " " or ('"' in piece and (f'{delimiter} "' in piece or piece.count('"') % 2)):
        return None
    names = [str(place) for place in range(width)]
    with suppress(pa.ArrowInvalid):
        table = pyarrow.csv.read_csv(
            pa.py_buffer(piece.encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=BLOCK_SIZE // 2 + 4096),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter, ignore_empty_lines=False, newlines_in_values='"' in piece
            ),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
        if len(table) == count:
            return _Block(table.columns, np.arange(line, line + count, dtype=np.int32), [])
    return None


def _irregular(piece: str, delimiter: str, width: int, first: int, source: str) -> _Block:
    rows, lines, short = [], [], []
    # A quote that is still open at the end swallows the extra line.
    for line, row in _records(chain(io.StringIO(piece), ["\n"]), delimiter, first, source):
        if line % 4096 == 0:
            check_cancelled()
        if any(cell.strip() for cell in row[width:]):
            advice = "Put a field that holds the delimiter in double quotes."
            raise InputError(f"There are {len(row)} fields on line {line} of {source}, not {width}. {advice}")
        if len(row) < width:
            short.append(line)
        rows.append(row[:width] + [""] * (width - len(row)))
        lines.append(line)
    if row:
        raise _unclosed(line, source)
    columns = [pa.chunked_array([cells], pa.string()) for cells in zip(*rows[:-1], strict=True)]
    return _Block(columns, np.array(lines[:-1], np.int32), short[:-1])


def _check_short_rows(table: Table, lines: list[int], decisions: Decisions) -> None:
    """Some programs leave out the blanks at the end of every row. One short row is damage."""
    rows = np.flatnonzero(np.isin(table.lines, lines)) if lines else []
    if len(rows) == 1:
        cause = "the file seems cut short" if rows[0] == len(table) - 1 else "add the missing delimiters"
        raise InputError(f"There are too few fields on {table.place(rows)}: {cause}.")
    if len(rows):
        decisions.note(f"The fields that are absent at the end of {table.place(rows)} are read as blank.")
