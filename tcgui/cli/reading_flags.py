"""A flag for each reading option, made from the option's type and description."""

from __future__ import annotations

import csv
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from msgspec import inspect

from tcgui.files.options import ReadOptions

DECLINING_FLAGS = {
    "file-exclusions": ("--keep-excluded", "Keep the indices that the file itself marks as left out."),
    "never-measured": (
        "--fill-never-measured",
        "Treat a region that was never measured, such as the sea in a land grid, as holes.",
    ),
}
"""For each origin of an announced edit, the flag that declines it and its help."""

_PLACEHOLDERS = {"modes": "COL,COL,...", "value": "COL", "missing": "VALUE", "header_line": "N"}
_TYPES: dict[type, type] = {inspect.IntType: int, inspect.FloatType: float, inspect.StrType: str}


def flag_of(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def names(text: str) -> tuple[str, ...]:
    """Names between commas. One that holds a comma goes in double quotes."""
    return tuple(next(csv.reader([text], skipinitialspace=True)))


def add_reading_flags(parser: ArgumentParser) -> None:
    """Options that are not given are left out of the namespace, so that a recipe's stand."""
    group = parser.add_argument_group("reading", "Whatever is left out is worked out from the file.")
    record = inspect.type_info(ReadOptions)
    assert isinstance(record, inspect.StructType)
    for field in sorted(record.fields, key=lambda field: field.name not in ("variable", *_PLACEHOLDERS)):
        assert isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema
        details: dict[str, Any] = {"metavar": _PLACEHOLDERS.get(field.name, "NAME")}
        details |= {"type": names} if field.name == "modes" else _parsing(field.type.type)
        details |= {"type": _missing_code} if field.name == "missing" else {}
        description = field.type.extra_json_schema["description"].replace("%", "%%")
        group.add_argument(flag_of(field.name), default=SUPPRESS, help=description, **details)
    for origin, (flag, description) in DECLINING_FLAGS.items():
        group.add_argument(flag, action="append_const", const=origin, dest="declined", help=description)


def _missing_code(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        if Path(text).exists():
            advice = "Name the files before this flag"
        else:
            advice = "Put spaces between numbers. NA is missing anyway, and --text-values takes other text"
        raise ArgumentTypeError(f"{text!r} is not a number. {advice}") from None


def _parsing(kind: inspect.Type) -> dict[str, Any]:
    match kind:
        case inspect.UnionType(types=types):
            (given,) = (each for each in types if not isinstance(each, inspect.NoneType))
            return _parsing(given)
        case inspect.VarTupleType(item_type=item):
            return _parsing(item) | {"nargs": "+", "action": "extend"}
        case inspect.LiteralType(values=values):
            return {"choices": values, "metavar": None}
    return {"type": _TYPES[type(kind)]}
