"""Finding the column names among the first rows of a file or sheet."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

import numpy as np

from tcgui.data.axis import runs_one_way
from tcgui.data.cells import Floats
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.cells import Cells
from tcgui.files.tables.column import Column, cleaned, distinct_names
from tcgui.files.tables.dates import is_date
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.numbers import is_missing, is_numeric, number
from tcgui.files.tables.totals import names_total

HEAD_ROWS = 100
_COLUMNS_PROBED = 40
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_UNIT_CAPTION = re.compile(r"(?i)units?:?|-|text|[ymdhs]{2,4}([-/.: ][ymdhs]{2,4})+")

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    names: Row
    units: Row
    body: int
    """How many rows come before the data."""
    grouped: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each name that was joined from two rows, the group and the name within it."""
    group_name: str = ""
    caption: str = ""
    """The lone cell above the names."""

    def columns(self, cells: Sequence[Cells]) -> tuple[Column, ...]:
        given, units = (_padded(row, len(cells)) for row in (self.names, self.units))
        names = distinct_names([name or f"column {place + 1}" for place, name in enumerate(given)])
        return tuple(map(Column, names, cells, (unit.strip("()[]-") for unit in units), map(bool, given)))


def find_header(
    head: Sequence[Row], lines: Sequence[int], source: str, word: str, decisions: Decisions
) -> Header:
    """`head` is the first rows, blank ones too, and `lines` the number of the line or row of each."""
    width = max(map(len, head), default=0)
    rows = [_padded(_cleaned(row), width) for row in head]
    filled = [place for place, row in enumerate(rows) if any(row)]
    if not filled:
        raise InputError(f"{source} holds no table.")
    wide = [place for place in filled if sum(map(bool, rows[place])) > 1] or filled
    later = [rows[place] for place in wide[len(wide) // 2 :]]
    used = [column for column in range(width) if any(row[column] for row in later)]
    used = _without_subtotals(used, [rows[place] for place in wide[:4]])
    numeric = [column for column in used[:_COLUMNS_PROBED] if _mostly_numbers([r[column] for r in later])]

    chosen = decisions.given.header_line
    if chosen is None:
        top = _first_full_row(rows, wide, used, numeric)
        is_data = _is_data(rows[top], [rows[place] for place in filled if place > top], used, numeric)
        if is_data is None:
            choices: dict[str, object] = {"They are column names": lines[top], "They are data": 0}
            question = f"Are the numbers on {word} {lines[top]} of {source} column names or data?"
            raise AmbiguousInputError(question, "header_line", choices)
        top = wide[0] if is_data else top
    elif chosen == 0:
        top, is_data = wide[0], True
    elif chosen in lines:
        top, is_data = lines.index(chosen), False
    else:
        raise InputError(f"{source} has no {word} {chosen} that could hold the column names.")
    decisions.guessed["header_line"] = 0 if is_data else lines[top]
    header = _with_groups(rows[top][: len(head[top])], rows[top - 1] if top and not is_data else (), top + 1)
    if skipped := [lines[place] for place in filled if place < top - bool(header.grouped)]:
        span = f"{word} {skipped[0]}" if len(skipped) == 1 else f"{word}s {skipped[0]} to {skipped[-1]}"
        decisions.note(f"Left out as a title: {span} of {source}.")
    if is_data:
        return Header((), (), top)
    if top in filled[1:] and len(title := list(filter(None, rows[filled[filled.index(top) - 1]]))) == 1:
        header = replace(header, caption=title[0])
    if header.group_name and top + 2 < len(rows) and _names_label_columns(rows[top + 1], header):
        decisions.note(f"Read as the names of the label columns: {word} {lines[top + 1]} of {source}.")
        names = [below or name for name, below in zip(header.names, rows[top + 1], strict=False)]
        return replace(header, names=names, body=top + 2)
    if top + 2 < len(rows) and _is_units(rows[top + 1], rows[top + 2 :], used, numeric):
        decisions.note(f"Read as units: {word} {lines[top + 1]} of {source}.")
        return replace(header, units=rows[top + 1], body=top + 2)
    return header


def _cleaned(row: Row) -> Row:
    whole = "".join(row)
    return row if whole.isascii() and whole.isprintable() and " " not in whole else [*map(cleaned, row)]


def _padded(row: Row, width: int) -> list[str]:
    return [*row[:width], *[""] * (width - len(row))]


def _without_subtotals(used: list[int], rows: Sequence[Row]) -> list[int]:
    """A pivot table names these columns among the groups, and leaves them blank in the row of names."""
    for above, names in pairwise(rows):
        totals = {column for column in used[1:] if not names[column] and names_total(above[column])}
        if totals and not above[used[0]]:
            return [column for column in used if column not in totals]
    return used


def _mostly_numbers(cells: Row) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_numeric, present)) > len(present)


def _is_worded(row: Row, numeric: list[int]) -> bool:
    """It has words, and no number, where the rows below have numbers."""
    cells = [row[column] for column in numeric if not is_missing(row[column])]
    return bool(cells) and not any(map(is_numeric, cells))


def _first_full_row(rows: Sequence[Row], wide: list[int], used: list[int], numeric: list[int]) -> int:
    def is_full(place: int) -> bool:
        """A corner may be blank, and so may the name of one column in four."""
        blanks = [column for column in used[1:] if not rows[place][column]]
        return len(blanks) <= len(used) // 4 and (not blanks or _is_worded(rows[place], numeric))

    top = next(filter(is_full, wide), wide[0])
    for place in wide[wide.index(top) + 1 :][:3]:
        names = [name for name in rows[top] if name]
        is_title = place > top + 1 or len(set(names)) < len(names) or not all(rows[top][c] for c in used[1:])
        is_title |= names[0].startswith("#") and len(names[0]) > 1
        below = rows[place + 1 :]
        if not (is_title and is_full(place) and _is_worded(rows[place], numeric)):
            break
        if _is_units(rows[place], below, used, numeric) or _recurs(rows[place], below, used, numeric):
            break
        top = place
    # Rows with holes may come before the first full one, but a header cannot come after data.
    for place in wide[: wide.index(top)]:
        if not _is_worded(rows[top], numeric) and _recurs(rows[top], rows[top + 1 :], used, numeric):
            return place if _is_worded(rows[place], numeric) else top
    return top


def _recurs(row: Row, below: Sequence[Row], used: list[int], numeric: list[int]) -> bool:
    """Its labels are like those of the rows below it."""
    labels = [column for column in used[:_COLUMNS_PROBED] if column not in numeric and row[column]]
    others = [other for other in below if other != row]
    alike = [c for c in labels if any(o[c] == row[c] or (is_date(row[c]) and is_date(o[c])) for o in others)]
    return 2 * len(alike) >= len(labels) > 0


def _is_data(row: Row, below: Sequence[Row], used: list[int], numeric: list[int]) -> bool | None:
    """None where a row of numbers could as well be a header."""
    if not below or any(not is_missing(row[c]) and not is_numeric(row[c]) for c in numeric):
        return False
    if _recurs(row, below, used, numeric):
        return True
    if not numeric or (not row[used[0]] and all(other[used[0]] for other in below)):
        return False
    numbers = np.array([number(row[column]) for column in numeric], float).clip(-1e300, 1e300)
    steps = np.diff(numbers)
    has_corner = len(numeric) < len(used[:_COLUMNS_PROBED])
    if has_corner and not is_date(row[used[0]]) and is_date(below[0][used[0]]):
        return False
    if not runs_one_way(numbers):
        # Columns may be named by whole numbers in no order, such as those of stations.
        could_be_names = (numbers == numbers.round()).all() and len(set(numbers)) == len(numbers)
        return None if has_corner and could_be_names else True
    are_years = ((numbers >= 1800) & (numbers <= 2100) & (numbers == numbers.round())).all()
    if are_years or (len(steps) > 1 and (numbers == np.arange(len(numbers))).all()):
        return False
    if has_corner:
        is_regular = len(steps) > 1 and np.allclose(steps, steps[0])
        return False if is_regular or _is_unlike(numbers, below, numeric) else None
    return None if len(steps) > 3 and _is_unlike(numbers, below, numeric) else True


def _is_unlike(numbers: Floats, below: Sequence[Row], numeric: list[int]) -> bool:
    values = np.array([[number(row[column]) for column in numeric] for row in below], float)
    values = values[np.isfinite(values)]
    is_whole = (numbers == numbers.round()).all() and (values != values.round()).any()
    return bool(is_whole or numbers.max() / 2 > values.max(initial=0) > 0)


def _is_units(row: Row, below: Sequence[Row], used: list[int], numeric: list[int]) -> bool:
    labels = [row[column] for column in used[:_COLUMNS_PROBED] if column not in numeric and row[column]]
    has_no_labels = all(_BRACKETED.fullmatch(cell) or _UNIT_CAPTION.fullmatch(cell) for cell in labels)
    has_units = _is_worded(row, numeric) or (
        not row[used[0]] and {row[column] for column in used} <= {"", "-"}
    )
    return has_units and has_no_labels and any(row) and not _recurs(row, below, used, numeric)


def _with_groups(names: Row, above: Row, body: int) -> Header:
    """Names that come again under different group names take those as their first word."""
    counts = Counter(filter(None, names))
    first = next((place for place, name in enumerate(names) if counts[name] > 1), None)
    if first is None or not any(above):
        return Header(names, (), body)
    groups: Iterator[str] = accumulate(above, lambda last, group: group or last)
    joined, grouped = [], {}
    for place, (name, group) in enumerate(zip(names, groups, strict=False)):
        if place < first or not name:
            # A label column's name may be merged down from the upper row.
            joined.append(name or above[place])
        else:
            joined.append(f"{group} {name}".strip() if counts[name] > 1 else name)
            grouped[joined[-1]] = (group, name)
    if len({group for group, _ in grouped.values()}) < 2 or len(set(joined[first:])) < len(joined[first:]):
        return Header(joined, (), body)
    return Header(joined, (), body, grouped, above[first - 1] if first and names[first - 1] else "")


def _names_label_columns(row: Row, header: Header) -> bool:
    """Where both rows of a header are captioned, pandas names the label columns in a third."""
    given = [name in header.grouped for name, cell in zip(header.names, row, strict=False) if cell]
    return bool(given) and not any(given)
