"""The modes of a table: an axis for each, and every row's index on it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.axis import Axis
from tcgui.data.cells import Flags, Integers
from tcgui.data.naming import listing
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.coded import Coded, narrowed
from tcgui.files.tables.column import Column, differ_loosely, distinct_names, loosely
from tcgui.files.tables.dates import is_date
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.keys import distinct_count
from tcgui.files.tables.labels import axis_of, typed_labels, usual_name
from tcgui.files.tables.numbers import Mark, is_numeric
from tcgui.files.tables.roles import Roles
from tcgui.files.tables.table import Table
from tcgui.files.tables.threads import gathered, in_runs

_ROWS_COMPARED = _MOST_SORTED = 5000
_BLANK_CHOICES: dict[str, object] = {
    "It repeats the label above": "above",
    "Blank is a label": "keep",
    "Drop such rows": "drop",
}


def unlabelled_rows(table: Table, modes: Sequence[Column], decisions: Decisions) -> Flags | None:
    """The rows to drop for a blank label. What such a label means is asked."""
    rule, blank = decisions.given.blank_labels, [mode for mode in modes if mode.coded.has_blanks]
    if not blank or rule == "keep":
        return None
    flagged = np.any([mode.coded.blank for mode in blank], axis=0)
    place = table.place(np.flatnonzero(flagged))
    if rule is None:
        question = (
            f"Column {blank[0].name!r} is blank on {table.place(np.flatnonzero(blank[0].coded.blank))}."
        )
        raise AmbiguousInputError(f"{question} What does that mean?", "blank_labels", _BLANK_CHOICES)
    if rule == "above":
        if any(mode.coded.blank[0] for mode in blank):
            raise InputError(f"A label on {table.place(0)} is blank, and there is none above it.")
        return None
    if flagged.all():
        raise InputError(f"Every row of {table.sources[0]} has a blank label.")
    decisions.note(f"Left out for a blank label: {place}.")
    return np.asarray(flagged)


def row_modes(table: Table, roles: Roles, mark: Mark, decisions: Decisions) -> list[tuple[Axis, Integers]]:
    fills_down = decisions.given.blank_labels == "above"
    labels = [mode.coded.filled_down() if fills_down else mode.coded for mode in roles.modes]
    found = []
    for place, mode in enumerate(roles.modes):
        labels[place] = _with_one_spelling(mode.name, labels, place, decisions)
        further = [column for column, owner in roles.labels.items() if owner is mode]
        found.append(_row_mode(table, mode, labels[: place + 1], further, mark, decisions))
    return found


def header_mode(roles: Roles, mark: Mark, decisions: Decisions) -> tuple[Axis, Integers]:
    """The mode that several value columns make, and the index of each."""
    names = [column.name for column in roles.values]
    if not any(column.is_named for column in roles.values):
        names, usual = [str(place + 1) for place in range(len(names))], "column"
    else:
        usual = usual_name(names, "column" if all(map(is_numeric, names)) else "variable")
    taken = [mode.name for mode in roles.modes]
    name = decisions.guessed["header_mode"] = decisions.given.header_mode or distinct_names([usual], taken)[0]
    axis, indices = axis_of(name, names, mark, lambda place: f"{names[place]!r} in the header", decisions)
    if len(np.unique(indices)) < len(indices):
        twice = [repr(names[place]) for place in np.flatnonzero(indices == np.bincount(indices).argmax())]
        raise InputError(f"The columns {listing(twice)} are for one and the same time.")
    if any(column.unit for column in roles.values):
        units = _along(axis, indices, np.array([column.unit for column in roles.values]))
        axis = replace(axis, annotations=axis.annotations | {"units": units})
    return axis, indices


def _row_mode(
    table: Table, mode: Column, labels: list[Coded], further: list[Column], mark: Mark, decisions: Decisions
) -> tuple[Axis, Integers]:
    """`labels` are those of the modes before it, and then its own."""
    *outer, coded = labels
    axis, places = axis_of(
        mode.name, coded.texts, mark, lambda code: table.quote(mode, coded.first_row(code)), decisions
    )
    if outer and axis.size <= _MOST_SORTED and not axis.ordered and np.asarray(axis.labels).dtype.kind == "U":
        axis, places = _alphabetical_if_listed_so(axis, places, coded, outer)
    is_in_order = axis.size == len(places) and (places[1:] > places[:-1]).all()
    indices = coded.codes if is_in_order else gathered(narrowed(places), coded.codes)
    annotations = dict(axis.annotations)
    if further:
        rows = np.full(axis.size, -1, np.int32)
        # Any row of an index will do.
        in_runs(
            lambda run: rows.put(indices[run], np.arange(run.start, run.stop, dtype=np.int32)), len(indices)
        )
        present = np.flatnonzero(rows >= 0)
        for column in further:
            own = column.coded.at(rows[present])
            annotations[column.name] = _along(axis, present, typed_labels(own.texts, mark)[own.codes])
    return replace(axis, annotations=annotations, attributes=axis.attributes | _units(mode)), indices


def _alphabetical_if_listed_so(
    axis: Axis, places: Integers, coded: Coded, outer: list[Coded]
) -> tuple[Axis, Integers]:
    """In a sorted file, a label that the first rows happen to lack must not end up last."""
    start = slice(_ROWS_COMPARED + 20 * axis.size)
    in_one_group = np.all([np.diff(each.codes[start]) == 0 for each in outer], axis=0)
    indices = places[coded.codes[start]]
    # Without a row of its own among these, a label could belong anywhere.
    if in_one_group.any() and np.bincount(indices, minlength=axis.size).all():
        for key in (str, str.casefold, _naturally):
            keys = [key(text) for text in axis.texts.tolist()]
            order = np.array(sorted(range(axis.size), key=keys.__getitem__))
            if (np.diff((ranks := np.argsort(order))[indices])[in_one_group] >= 0).all():
                return axis.take(order), ranks[places]
    return axis, places


def _naturally(text: str) -> str:
    """So that S2 comes before S10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())


def _units(column: Column) -> dict[str, str]:
    return {"units": column.unit} if column.unit else {}


def _along(axis: Axis, indices: Integers, labels: NDArray[Any]) -> NDArray[Any]:
    """One label an index, blank in the gaps of a time grid."""
    spread = np.zeros(axis.size, labels.dtype if len(indices) == axis.size else labels.astype(str).dtype)
    spread[indices] = labels
    return spread


def _with_one_spelling(name: str, labels: list[Coded], place: int, decisions: Decisions) -> Coded:
    """`paris` joins `Paris`, unless both have a row for one cell, as `Co` and `CO` would."""
    coded, rule = labels[place], decisions.given.letter_case
    if rule == "keep" or is_date(coded.texts[0]) or differ_loosely(coded.texts):
        return coded
    loose = [loosely(text) for text in coded.texts]
    usual: dict[str, str] = {}
    for code in np.argsort(-np.bincount(coded.codes), kind="stable"):
        usual.setdefault(loose[code], coded.texts[code])
    merged = coded.respelled([usual[key] for key in loose])
    pairs = [(text, usual[key]) for text, key in zip(coded.texts, loose, strict=True) if text != usual[key]]
    # Codes such as aB3x and Ab3X are not slips of the shift key.
    are_codes = any(a.lower() == b.lower() and not (_is_plain_case(a) or _is_plain_case(b)) for a, b in pairs)
    others = labels[:place] + labels[place + 1 :]
    if rule is None and (are_codes or distinct_count([merged, *others]) < distinct_count(labels)):
        decisions.guessed["letter_case"] = "keep"
        decisions.note(f"In column {name!r}, {pairs[0][0]!r} and {pairs[0][1]!r} are kept as two labels.")
        return coded
    decisions.guessed["letter_case"] = "merge"
    decisions.note(f"Read as one label in column {name!r}: {listing([f'{a!r} as {b!r}' for a, b in pairs])}.")
    return merged


def _is_plain_case(text: str) -> bool:
    return text in (text.lower(), text.upper(), text.title(), text.capitalize())
