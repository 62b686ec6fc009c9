"""CSV, TSV and their kin."""

from __future__ import annotations

import codecs
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from tcgui.data.cells import Integers
from tcgui.errors import InputError
from tcgui.files.kinds import unpacked
from tcgui.files.tables import records
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.footnotes import with_whole_notes
from tcgui.files.tables.groups import ungrouped
from tcgui.files.tables.header import HEAD_ROWS, Header, Row, find_header
from tcgui.files.tables.records import Records, Splitter
from tcgui.files.tables.table import Table
from tcgui.files.tables.text import as_string, unreadable, utf8_blocks
from tcgui.files.tables.threads import thread_count
from tcgui.files.tables.tidying import tidied
from tcgui.limits import require_memory
from tcgui.progress import Progress, Task

_DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_LINE_END = re.compile(rb"\r\n?|\n")


def reading_text(path: Path, decisions: Decisions) -> Task[Table]:
    size, purpose = path.stat().st_size, f"Reading {path.name}"
    require_memory(3 * size, purpose)
    with path.open("rb") as stored:
        file = unpacked(stored)
        text = utf8_blocks(file, records.PIECE_SIZE, path.name, decisions)
        start, rest = _first_lines(text, HEAD_ROWS + max(decisions.given.header_line or 0, 0))
        head = [as_string(line.rstrip(b"\r\n"), n, path.name) + "\n" for n, line in enumerate(start, 1)]
        if not head or 3 * head[0].count("\0") > len(head[0]):
            raise unreadable(path.name)
        name = decisions.guessed["delimiter"] = decisions.given.delimiter or _delimiter(head)
        lines, rows = zip(*records.records(head, _DELIMITERS[name], 1, path.name), strict=True)
        header, width = _fitted(find_header(rows, lines, path.name, "line", decisions), rows)
        line = lines[header.body] if header.body < len(lines) else len(head) + 1
        blocks = []
        body = records.pieces(chain([b"".join([*start[line - 1 :], rest])], text), width)
        body = with_whole_notes(body, head[line - 1 :][:5], _DELIMITERS[name], width)
        for block in _blocks(body, Splitter(path.name, _DELIMITERS[name], width), line):
            blocks.append(block)
            # A gzipped file shows its size only as it is unpacked.
            if file.tell() > size:
                require_memory(2 * file.tell() * size / stored.tell(), purpose)
            yield Progress(purpose, stored.tell() / size)
    if not blocks:
        raise InputError(f"{path.name} has column names but no rows.")
    cells = [pa.chunked_array(parts) for parts in zip(*(block.columns for block in blocks), strict=True)]
    table = Table(header.columns(cells), _lines(blocks), (path.name,))
    table = tidied(table, decisions, header.caption)
    _check_short_rows(table, [line for block in blocks for line in block.short_lines], decisions)
    return ungrouped(table, header, decisions)


def _first_lines(text: Iterator[bytes], count: int) -> tuple[list[bytes], bytes]:
    """Up to `count` lines, and what was read beyond them."""
    taken, ends = [], 0
    for block in text:
        taken.append(block)
        ends += len(list(islice(_LINE_END.finditer(block), count + 1)))
        # The two bytes of one line end may lie in two blocks.
        if ends > count + len(taken) - 1:
            break
    start = b"".join(taken).removeprefix(codecs.BOM_UTF8)
    end = next((found.end() for found in islice(_LINE_END.finditer(start), count - 1, None)), len(start))
    return start[:end].splitlines(keepends=True), start[end:]


def _lines(blocks: Sequence[Records]) -> Integers:
    first, end = blocks[0].lines[0], blocks[-1].next_line
    if sum(len(block.lines) for block in blocks) == end - first:
        return np.arange(first, end, dtype=np.int32)
    runs = (block.lines for block in blocks)
    return np.concatenate([np.arange(r.start, r.stop) if isinstance(r, range) else r for r in runs])


def _fitted(header: Header, head: Sequence[Row]) -> tuple[Header, int]:
    """The header as it lies over the rows, and the number of columns."""
    rows, named = [row for row in head[header.body :] if len(row) > 1], len(header.names)
    widths = Counter(map(len, rows))
    if not named:
        return header, max(widths, default=1)
    # R names every column but the first, whose labels are distinct.
    if (
        widths.keys() == {named + 1}
        and len({row[0] for row in rows}) == len(rows)
        and any(r[-1] for r in rows)
    ):
        return replace(header, names=["", *header.names]), named + 1
    has_trailing_delimiter = widths[named + 1] > widths[named] and not any(any(row[named:]) for row in rows)
    return header, named + has_trailing_delimiter


def _blocks(body: Iterator[bytes], splitter: Splitter, line: int) -> Iterator[Records]:
    """In order, while threads split the pieces that come next."""
    first = next(body, None)
    if first is None:
        return
    splitter, threads = splitter.suited_to(first), thread_count()
    with ThreadPoolExecutor(threads) as pool:
        started = ((piece, pool.submit(splitter.regular, piece)) for piece in chain([first], body))
        waiting = deque(islice(started, threads + 1))
        unfinished = b""
        while waiting:
            piece, columns = waiting.popleft()
            block = splitter.split(unfinished + piece, line, None if unfinished else columns.result())
            line, unfinished = block.next_line, block.unfinished
            waiting.extend(islice(started, 1))
            if block.lines:
                yield block
    if unfinished:
        raise records.unclosed(line, splitter.source)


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


def _check_short_rows(table: Table, lines: list[int], decisions: Decisions) -> None:
    """Some programs leave out the blanks at the end of every row. One short row is damage."""
    rows = np.flatnonzero(np.isin(table.lines, lines) if lines else [])
    if len(rows) == 1:
        cause = "the file seems cut short" if rows[0] == len(table) - 1 else "add the missing delimiters"
        raise InputError(f"There are too few fields on {table.place(rows)}: {cause}.")
    if len(rows):
        decisions.note(f"The fields that are absent at the end of {table.place(rows)} are read as blank.")
