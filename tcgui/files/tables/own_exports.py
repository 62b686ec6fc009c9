"""The conventions of an exported table, by which it reopens as it was."""

from __future__ import annotations

import re
from dataclasses import replace

import msgspec
import pyarrow.compute as pc
from msgspec import structs

from tcgui.data.axis import Attributes
from tcgui.data.observations import Observations
from tcgui.files.blocks import EXPORT_NOTE, FIELDS
from tcgui.files.tables.cells import as_text
from tcgui.files.tables.column import Column
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.keys import coarsest_first, depends
from tcgui.files.tables.profile import holds_numbers, numbers_are_labels
from tcgui.files.tables.table import Table

DESCRIPTION_KEY = b"tcgui"
ABOUT_SHEET = "About this export"
_FORMULA = r"'*(?:[=@]|[-+].)"
_NUMBER = re.compile(r"[-+][\d.]+(e[-+]?\d+)?")


class Description(msgspec.Struct):
    """What the columns cannot say."""

    name: str
    method: str
    attributes: Attributes
    mode_attributes: dict[str, Attributes]
    header_mode: str | None = None
    modes: tuple[str, ...] = ()

    def facts(self) -> list[tuple[str, str]]:
        of_modes = [(f"{mode} {n}", v) for mode, own in self.mode_attributes.items() for n, v in own.items()]
        facts = [("values", self.name), ("method", self.method), *self.attributes.items(), *of_modes]
        whole = (DESCRIPTION_KEY.decode(), msgspec.json.encode(self).decode())
        return [*((name, str(value)) for name, value in facts), whole]


def guarded(text: str) -> str:
    """A label that a spreadsheet would run as a formula gets the apostrophe that marks text."""
    return (
        f"'{text}" if re.match(_FORMULA, text.lstrip(), re.DOTALL) and not _NUMBER.fullmatch(text) else text
    )


def unguarded(column: Column) -> Column:
    name = re.sub(rf"(?s)^'(\s*{_FORMULA})", r"\1", column.name)
    if not column.holds_text or not pc.any(pc.starts_with(as_text(column.cells), "'")).as_py():
        return replace(column, name=name)
    cells = pc.replace_substring_regex(as_text(column.cells), rf"(?s)^'(\s*{_FORMULA})", r"\1")
    return replace(column, name=name, cells=cells)


def field_name(label: str, field: str) -> str:
    """In a wide export, the column with one of the four fields of a label."""
    return label if field == FIELDS[0] else f"{label} {field}"


def recognised(table: Table, decisions: Decisions) -> Table:
    """An export comes back with its labels as they were, and sets its own options. Others are unchanged."""
    if not any(column.name.endswith(FIELDS[-1]) for column in table.columns):
        return table
    is_text = table.line_word == "line"
    columns = [unguarded(column) if is_text else column for column in table.columns]
    names = [column.name for column in columns]
    known = set(names)
    values = [name for name in names if all(field_name(name, field) in known for field in FIELDS)]
    fields = {field_name(name, field) for name in values for field in FIELDS}
    if known >= set(FIELDS) and not values:
        values, fields = [FIELDS[0]], set(FIELDS)
    leading = columns[: names.index(values[0])] if values else []
    if not leading or any(column.name in fields for column in leading):
        return table
    modes = list(leading)
    # Of columns that say the same, a station's latitude and longitude give way to its name.
    numbers = [column for column in leading[::-1] if holds_numbers(column) and not numbers_are_labels(column)]
    for column in coarsest_first(list(dict.fromkeys([*numbers, *leading]))):
        others = [other for other in modes if other is not column]
        is_spare = len(others) + (len(values) > 1) >= 2 and len(column.coded) > 1
        if is_spare and any(depends(column.coded.codes, other.coded.codes) for other in others):
            modes = others
    found = _description(table)
    if found and len(recorded := [c for c in leading if c.name in found.modes]) >= len(modes):
        modes = recorded
    settled = {
        "modes": tuple(mode.name for mode in modes),
        "value": tuple(values),
        "header_mode": found.header_mode if found else None,
        "time_gaps": "close",
        "time_step": "exact",
        "blank_labels": "keep",
        "letter_case": "keep",
        "decimal": "point" if decisions.options.delimiter != "semicolon" else None,
    }
    open_options = {name: value for name, value in settled.items() if getattr(decisions.given, name) is None}
    decisions.is_export = True
    decisions.note(EXPORT_NOTE)
    given = decisions.given = structs.replace(decisions.given, **open_options)
    asked = {*(given.modes or ()), *(given.value or ())}
    return replace(table, columns=tuple(c for c in columns if c.name not in fields or c.name in asked))


def described(observations: Observations, table: Table) -> Observations:
    if (found := _description(table)) is None:
        return observations
    axes = (
        replace(a, attributes=found.mode_attributes.get(a.name, {}) | a.attributes) for a in observations.axes
    )
    return replace(observations, name=found.name, attributes=found.attributes, axes=tuple(axes))


def _description(table: Table) -> Description | None:
    """The table stands without it, if it was edited or is longer than a cell."""
    try:
        return msgspec.json.decode(table.description, type=Description) if table.description else None
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
