"""Splitting delimited text into cells. Arrow reads each piece that is regular, and Python any that is not."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tcgui.data.cells import Integers
from tcgui.errors import InputError
from tcgui.files.tables.coded import Cells
from tcgui.files.tables.column import joined
from tcgui.progress import check_cancelled

PIECE_SIZE = 1 << 21
_REPEATING = pa.dictionary(pa.int32(), pa.string())
_COLUMNS_TRIED = 20
_WIDE = 200
_PADDING = (b"  ", b" \n", b" \r", b"\n ", b"\r ", b"\t")


@dataclass(frozen=True, eq=False)
class Records:
    columns: list[Cells]
    lines: Integers
    """The line on which each record begins."""
    next_line: int
    short_lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class Splitter:
    source: str
    delimiter: str
    width: int
    repeating: frozenset[int] = frozenset()
    """Columns of few distinct texts, which are held as codes."""

    def suited_to(self, piece: bytes) -> Splitter:
        """For a long file, of which this is the start."""
        columns = self.regular(piece) if len(piece) > PIECE_SIZE and self.width < _WIDE else None
        tried = enumerate((columns or [])[:_COLUMNS_TRIED])
        repeating = (place for place, cells in tried if 5 * pc.count_distinct(cells).as_py() < len(cells))
        return replace(self, repeating=frozenset(repeating))

    def regular(self, piece: bytes) -> list[Cells] | None:
        """The columns, if each line is one full record. Threads may call it."""
        is_quoted = b'"' in piece
        if is_quoted and (f'{self.delimiter} "'.encode() in piece or _is_open(piece)):
            return None
        if self.delimiter == " " and (piece.startswith(b" ") or any(run in piece for run in _PADDING)):
            return None
        types = {str(place): self._type(place) for place in range(self.width)}
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(piece),
                pyarrow.csv.ReadOptions(
                    use_threads=False, column_names=list(types), block_size=len(piece) + 1
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, ignore_empty_lines=False, newlines_in_values=is_quoted
                ),
                pyarrow.csv.ConvertOptions(column_types=types, check_utf8=not piece.isascii()),
            )
        except pa.ArrowInvalid:
            return None
        if is_quoted and len(table) != len(piece.splitlines()):
            return None
        return [joined(cells) for cells in table.columns]

    def split(self, piece: bytes, first: int, columns: list[Cells] | None) -> Records:
        """`columns` is what `regular` made of the piece, whose first line has the number `first`."""
        if columns is not None:
            end = first + len(columns[0])
            return Records(columns, np.arange(first, end, dtype=np.int32), end)
        rows, lines, short = [], [], []
        # A quote that is still open at the end swallows the extra line.
        text = chain(io.StringIO(piece.decode(), None), ["\n"])
        for line, row in records(text, self.delimiter, first, self.source):
            check_cancelled()
            if len(row) > self.width and any(cell.strip() for cell in row[self.width :]):
                problem = f"There are {len(row)} fields on line {line} of {self.source}, not {self.width}."
                raise InputError(f"{problem} Put a field that holds the delimiter in double quotes.")
            if len(row) < self.width:
                short.append(line)
            rows.append(row[: self.width] + [""] * (self.width - len(row)))
            lines.append(line)
        if row:
            raise _unclosed(line, self.source)
        columns = [
            pa.array(cells[:-1], self._type(place)) for place, cells in enumerate(zip(*rows, strict=True))
        ]
        return Records(columns, np.array(lines[:-1], np.int32), line, tuple(short[:-1]))

    def _type(self, place: int) -> object:
        return _REPEATING if place in self.repeating else pa.string()


def records(lines: Iterable[str], delimiter: str, first: int, source: str) -> Iterator[tuple[int, list[str]]]:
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


def pieces(file: IO[bytes], start: bytes, width: int) -> Iterator[bytes]:
    """Runs of whole records."""
    # Each column of each piece has a cost of its own, so a wide table gets longer pieces.
    size = PIECE_SIZE * min(1 + width // _WIDE, 8)
    while piece := b"".join([start, file.read(size), file.readline()]):
        start, rest = b"", []
        is_open = _is_open(piece)
        while is_open and (line := file.readline()):
            rest.append(line)
            is_open ^= _is_open(line)
        yield b"".join([piece, *rest]) if rest else piece


def _is_open(text: bytes) -> bool:
    return b'"' in text and text.count(b'"') % 2 == 1


def _unclosed(line: int, source: str) -> InputError:
    return InputError(f"A field on line {line} of {source} has no end: a quote is open, or it is cut short.")
