"""Notes below a table."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from tcgui.files.tables.table import Table

_OPENING = re.compile(
    r"(?i)```|[#*©\x1a]|(sources?|notes?|generated|exported|copyright|(last )?updated|data as of)\b"
    r"|\(\d+( rows|\))"
)
_MOST_FOOTNOTES = 30
_LAST_BYTES = 8192
_SENTENCE = 4
"""Words."""


def end_of_data(table: Table) -> int:
    """Notes have one cell, and come after a blank line or read as notes do."""
    end = len(table)
    for row in range(len(table) - 1, max(0, len(table) - _MOST_FOOTNOTES), -1):
        if len(table.columns) < 2 or any(not c.is_mode and c.text(row) for c in table.columns[1:]):
            break
        text = table.columns[0].text(row)
        is_prose = ", " in text and len(text.split()) > _SENTENCE
        if table.lines[row] > table.lines[row - 1] + 1 or _OPENING.match(text) or is_prose:
            end = row
    return end


def with_whole_notes(
    pieces: Iterable[bytes], first_rows: Sequence[str], mark: str, width: int
) -> Iterator[bytes]:
    """With the notes at the end of a text file in quotes, so that their commas do not cut them into cells."""
    held: deque[bytes] = deque()
    for piece in pieces:
        held.append(piece)
        while sum(map(len, held)) - len(held[0]) >= _LAST_BYTES:
            yield held.popleft()
    # Only the space after each comma tells a sentence from a row.
    is_note = mark in ",;" and 2 * sum(_is_spaced(row, mark) for row in first_rows) < len(first_rows)
    for place in range(len(held) - 1, -1, -1):
        if is_note:
            held[place], is_note = _quoted_from_the_end(held[place], mark, width)
    yield from held


def _quoted_from_the_end(piece: bytes, mark: str, width: int) -> tuple[bytes, bool]:
    """Also whether all of its lines could be notes."""
    start = piece.rfind(b"\n", 0, max(len(piece) - _LAST_BYTES, 0)) + 1
    lines, is_note = piece[start:].splitlines(keepends=True), True
    for place in range(len(lines) - 1, -1, -1):
        bare = lines[place].rstrip(b"\r\n")
        text = bare.decode(errors="replace").rstrip(mark)
        if mark not in text:
            continue
        fields = text.split(mark)
        is_unlike_a_row = len(fields) != width or len(fields[-1].split()) > 1
        reads_as_note = _OPENING.match(text) or (is_unlike_a_row and len(text.split()) >= _SENTENCE)
        if not (is_note := bool(reads_as_note and '"' not in text and _is_spaced(text, mark))):
            break
        lines[place] = b'"' + bare.rstrip(mark.encode()) + b'"' + lines[place][len(bare) :]
    whole = b"".join(lines)
    return piece if piece.endswith(whole) else piece[:start] + whole, is_note and not start


def _is_spaced(line: str, mark: str) -> bool:
    return 0 < line.count(mark) == line.count(f"{mark} ")
