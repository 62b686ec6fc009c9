"""What the user may say about a table. Whatever is left out is worked out from the file."""

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias, get_args, get_type_hints

import msgspec
from msgspec import Meta

from tcgui.data.layout import Calendar, RepeatRule

TimeStep: TypeAlias = Literal[
    "exact", "second", "5-seconds", "10-seconds", "30-seconds", "minute", "5-minutes", "10-minutes",
    "15-minutes", "30-minutes", "hour", "day",
]  # fmt: skip
Encoding: TypeAlias = Literal[
    "utf-8", "utf-16", "utf-16-le", "windows-1250", "windows-1251", "windows-1252", "windows-1253",
    "windows-1254", "windows-1255", "windows-1256", "windows-1257", "windows-1258", "windows-874",
    "shift-jis", "gbk", "big5", "euc-kr", "mac-roman", "cp850",
]  # fmt: skip


class TableOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    modes: Annotated[
        tuple[str, ...] | None, Meta(description="The columns whose labels say which cell a row belongs to.")
    ] = None
    value: Annotated[
        tuple[str, ...] | None,
        Meta(description="The columns that hold measurements; several become one more mode."),
    ] = None
    header_mode: Annotated[
        str | None, Meta(description="The name of the mode that several value columns make.")
    ] = None
    fold: Annotated[
        Calendar | None,
        Meta(description="Fold timestamps into day × time of day, week × weekday × time, or year × month."),
    ] = None
    time_gaps: Annotated[
        Literal["keep", "close"] | None,
        Meta(description="Whether steps of a regular time grid that have no rows stay as gaps."),
    ] = None
    time_step: Annotated[
        TimeStep | None, Meta(description="Move each time to the nearest such step, or to its day.")
    ] = None
    sheets: Annotated[
        tuple[str, ...] | None, Meta(description="The sheets of a workbook to read; several are stacked.")
    ] = None
    header_line: Annotated[
        int | None, Meta(description="The line that holds the column names, or 0 if there is none.")
    ] = None
    delimiter: Annotated[
        Literal["comma", "semicolon", "tab", "bar", "space"] | None,
        Meta(description="What separates the columns of a text file."),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None, Meta(description="The decimal mark of the numbers.")
    ] = None
    encoding: Annotated[
        Encoding | None, Meta(description="The encoding of a text file. Set it if labels look garbled.")
    ] = None
    repeated: Annotated[
        RepeatRule | None, Meta(description="How to combine several measurements of one cell.")
    ] = None
    date_order: Annotated[
        Literal["day-first", "month-first", "year-first", "not-dates"] | None,
        Meta(description="How to read a date such as 01/02/24, or that such labels are no dates."),
    ] = None
    censored: Annotated[
        Literal["missing", "limit", "half"] | None,
        Meta(description="Read a value such as <0.5 as missing, as the limit, or as half of a lower limit."),
    ] = None
    text_values: Annotated[
        Literal["missing"] | None, Meta(description="Read any other text among the values as missing.")
    ] = None
    blank_labels: Annotated[
        Literal["above", "keep", "drop"] | None,
        Meta(description="For a row with a blank label: repeat the label above, keep it, or drop the row."),
    ] = None
    letter_case: Annotated[
        Literal["merge", "keep"] | None,
        Meta(description="Whether labels that differ only in letter case are one label."),
    ] = None


def words_for(option: str) -> tuple[str, ...]:
    """The values of an option that takes one of a few words, in the order in which they are offered."""
    return get_args(get_args(get_type_hints(TableOptions)[option])[0])
