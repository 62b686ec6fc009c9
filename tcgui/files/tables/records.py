"""Splitting delimited text into cells. Arrow reads each piece that is regular, and Python any that is not."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tcgui.errors import InputError
from tcgui.files.tables.cells import Cells, joined, listed_texts, may_hold
from tcgui.files.tables.numbers import is_missing, is_numeric
from tcgui.files.tables.text import as_string, is_ascii
from tcgui.files.tables.threads import each_of
from tcgui.progress import check_cancelled

PIECE_SIZE = 1 << 21
_COLUMNS_TRIED = 20
_WIDE = 200
_PADDING = (b"  ", b" \n", b" \r", b"\n ", b"\r ", b"\t")


@dataclass(frozen=True, eq=False)
class Records:
    columns: list[Cells]
    lines: Sequence[int]
    """The line on which each record begins."""
    next_line: int
    short_lines: tuple[int, ...] = ()
    unfinished: bytes = b""
    """The start of a record whose quoted field goes on in the next piece."""


@dataclass(frozen=True)
class Splitter:
    source: str
    delimiter: str
    width: int
    repeating: frozenset[int] = frozenset()
    """Columns of few distinct texts, which are held as codes."""

    def suited_to(self, piece: bytes) -> Splitter:
        """For a long file, of which this is the start."""
        columns = self.regular(piece) if 2 * len(piece) > PIECE_SIZE and self.width < _WIDE else None
        repeats = each_of(_repeats, (columns or [])[:_COLUMNS_TRIED])
        return replace(self, repeating=frozenset(np.flatnonzero(repeats).tolist()))

    def regular(self, piece: bytes) -> list[Cells] | None:
        """The columns, if each line is one full record. Threads may call it."""
        is_quoted = b'"' in piece
        if self.delimiter == " " and (piece.startswith(b" ") or any(run in piece for run in _PADDING)):
            return None
        types = dict.fromkeys(map(str, range(self.width)), pa.string())
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(piece),
                pyarrow.csv.ReadOptions(
                    use_threads=False, column_names=list(types), block_size=len(piece) + 1
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter,
                    quote_char=is_quoted and '"',
                    ignore_empty_lines=False,
                    newlines_in_values=is_quoted,
                ),
                pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False),
            )
            # Both steps are quicker after the parser than inside it.
            columns = self._coded(map(joined, table.columns))
            for cells in [] if is_ascii(piece) else columns:
                listed_texts(cells).validate(full=True)
        except pa.ArrowInvalid:
            return None
        return None if is_quoted and self._has_odd_quoting(piece, columns) else columns

    def split(self, piece: bytes, first: int, columns: list[Cells] | None) -> Records:
        """`columns` is what `regular` made of the piece, whose first line has the number `first`."""
        if columns is not None:
            end = first + len(columns[0])
            return Records(columns, range(first, end), end)
        rows, lines, short = [], [], []
        # A quote that is still open at the end swallows the extra line.
        text = chain(io.StringIO(as_string(piece, first, self.source), None), ["\n"])
        *finished, (end, unfinished) = records(text, self.delimiter, first, self.source)
        for line, row in finished:
            fields = self._checked(row, line) if len(row) > self.width or "\n" in "".join(row) else row
            if len(fields) < self.width:
                short.append(line)
            rows.append(fields + [""] * (self.width - len(fields)))
            lines.append(line)
        rest = b"".join(piece.splitlines(keepends=True)[end - first :]) if unfinished else b""
        columns = self._coded(pa.array(cells, pa.string()) for cells in zip(*rows, strict=True))
        return Records(columns, lines, end, tuple(short), rest)

    def _checked(self, row: list[str], line: int) -> list[str]:
        """The fields of a record that has too many, or lies on several lines."""
        lines = self.delimiter.join(row).split("\n")
        if _are_rows([each.split(self.delimiter) for each in lines if each.strip()], self.width):
            span = f"lines {line} to {line + len(lines) - 1} of {self.source}"
            raise InputError(f"A stray quote joins {span}, which look like rows of their own. Remove it.")
        if not any(cell.strip() for cell in row[self.width :]):
            return row[: self.width]
        problem = f"There are {len(row)} fields on line {line} of {self.source}, not {self.width}."
        raise InputError(f"{problem} Put a field that holds the delimiter in double quotes.")

    def _has_odd_quoting(self, piece: bytes, columns: list[Cells]) -> bool:
        """A quote follows a space, is left open, or holds a line end."""
        if any(may_hold(cells, "\r\n") for cells in columns):
            return True
        if any(may_hold(cells, '"') for cells in columns) and f'{self.delimiter} "'.encode() in piece:
            return True
        return not piece.endswith((b"\n", b"\r")) and piece.count(b'"') % 2 == 1

    def _coded(self, columns: Iterable[Cells]) -> list[Cells]:
        return [
            cells.dictionary_encode() if place in self.repeating else cells
            for place, cells in enumerate(columns)
        ]


def records(lines: Iterable[str], delimiter: str, first: int, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each record, and the line on which it begins."""
    stripped = (line.strip() + "\n" for line in lines) if delimiter == " " else lines
    reader = csv.reader(stripped, delimiter=delimiter, skipinitialspace=True)
    line = first
    try:
        for record in reader:
            check_cancelled()
            yield line, record
            line = first + reader.line_num
    except csv.Error:
        raise unclosed(line, source) from None


def pieces(blocks: Iterable[bytes], width: int) -> Iterator[bytes]:
    """Runs of whole lines."""
    # Each column of each piece has a cost of its own, so a wide table gets longer pieces.
    least = PIECE_SIZE * min(0.5 + width // _WIDE, 4)
    held: list[bytes] = []
    length = 0
    for block in blocks:
        length += len(block)
        end = 1 + (block.rfind(b"\n") if b"\n" in block else block.rfind(b"\r", 0, -1))
        if length < least or not end:
            held.append(block)
        else:
            yield b"".join([*held, memoryview(block)[:end]])
            held, length = [block[end:]], len(block) - end
    if length:
        yield b"".join(held)


def _are_rows(lines: list[list[str]], width: int) -> bool:
    """The lines of one record are as wide as rows, and have a column of numbers in common."""
    if len(lines) < 2 or any(len(cells) != width for cells in lines):
        return False
    columns = ([cell.strip() for cell in cells] for cells in zip(*lines, strict=True))
    return any(any(cells) and all(is_numeric(c) or is_missing(c) for c in cells) for cells in columns)


def _repeats(cells: Cells) -> bool:
    return bool(5 * len(pc.unique(cells)) < len(cells))


def unclosed(line: int, source: str) -> InputError:
    return InputError(f"A field on line {line} of {source} has no end: a quote is open, or it is cut short.")
