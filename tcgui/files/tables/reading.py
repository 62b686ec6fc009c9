"""From files of tables to a tensor, or to as much of a preview as they allow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from tcgui.data.naming import listing
from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.files.options import ReadOptions
from tcgui.files.source import Source
from tcgui.files.tables.assembling import assembling
from tcgui.files.tables.calendar import without_impossible_days
from tcgui.files.tables.cells import as_text
from tcgui.files.tables.column import Column, cleaned
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.jitter import with_rounded_times
from tcgui.files.tables.loading import loading
from tcgui.files.tables.modes import unlabelled_rows
from tcgui.files.tables.own_exports import described, recognised
from tcgui.files.tables.preview import Role, TablePreview
from tcgui.files.tables.roles import Roles, roles_of
from tcgui.files.tables.table import Table
from tcgui.progress import Progress, Task, between

_ROWS_PREVIEWED = 10


def reading_table(paths: Sequence[Path], options: ReadOptions) -> Task[Source]:
    reading = _Reading(options)
    observations = yield from reading.run(paths)
    return Source(observations, notes=tuple(reading.decisions.notes))


def previewing_table(paths: Sequence[Path], options: ReadOptions) -> Task[TablePreview]:
    reading = _Reading(options)
    try:
        observations = yield from reading.run(paths)
    except InputError as problem:
        return replace(reading.preview(), problem=problem)
    return replace(reading.preview(), observations=observations)


class _Reading:
    """It keeps what each step found, so that a step that fails leaves the earlier ones to show."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.decisions = Decisions(options)
        self.table: Table | None = None
        self.roles: Roles | None = None

    def run(self, paths: Sequence[Path]) -> Task[Observations]:
        options, decisions = self.options, self.decisions
        if options.mask or options.mask_marks not in (None, "nothing"):
            raise InputError("A table has no mask: its missing values are blank, or have no row.")
        table = self.table = yield from between(0.0, 0.5, loading(paths, decisions))
        yield Progress("Finding the modes", 0.5)
        if options.variable and not options.value:
            decisions.given = structs.replace(decisions.given, value=(options.variable,))
        table = self.table = recognised(table, decisions)
        roles = self._choose_roles(table, decisions.given.modes, decisions.given.value)
        if (dropped := unlabelled_rows(table, roles.modes, decisions)) is not None:
            table = self.table = table.keeping(~dropped)
            roles = self._choose_roles(table, decisions.guessed["modes"], decisions.guessed["value"])
        if (rounded := with_rounded_times(table, roles, decisions)) is not table:
            table = self.table = rounded
            roles = self._choose_roles(table, decisions.given.modes, decisions.given.value)
        self._note_other_columns(table, roles)
        observations = yield from between(0.65, 1.0, assembling(table, roles, options.missing, decisions))
        return described(without_impossible_days(observations, decisions), table)

    def preview(self) -> TablePreview:
        decisions, table, roles = self.decisions, self.table, self.roles
        preview = TablePreview(decisions.options, decisions.all_sheets, notes=tuple(decisions.notes))
        if table is None:
            return preview
        roles = roles or Roles((), (), {})
        columns = list(dict.fromkeys([*table.columns, *roles.modes]))
        kinds = ((Role.MODE, roles.modes), (Role.VALUE, roles.values), (Role.LABEL, roles.labels))
        role_of = {column: role for role, chosen in kinds for column in chosen}
        texts = (map(cleaned, as_text(c.cells.slice(0, _ROWS_PREVIEWED)).to_pylist()) for c in columns)
        return replace(
            preview,
            columns=_names(columns),
            roles=tuple(role_of.get(column, Role.UNUSED) for column in columns),
            rows=tuple(zip(*texts, strict=True)),
            row_count=len(table),
        )

    def _choose_roles(self, table: Table, modes: Sequence[str] | None, values: Sequence[str] | None) -> Roles:
        roles = self.roles = roles_of(table, modes or (), values or ())
        self.decisions.guessed |= {"modes": _names(roles.modes), "value": _names(roles.values)}
        return roles

    def _note_other_columns(self, table: Table, roles: Roles) -> None:
        for column in roles.counters:
            self.decisions.note(f"Column {column.name!r} only counts the rows, and is left out.")
        for column, mode in roles.labels.items():
            self.decisions.note(f"Column {column.name!r} is kept as labels of {mode.name!r}.")
        used = {*roles.modes, *roles.values, *roles.labels, *roles.counters}
        if unused := [repr(column.name) for column in table.columns if column not in used]:
            self.decisions.note(f"Columns that are not used: {listing(unused)}.")


def _names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)
