"""Something the user should know, in plain words, with the place where it can be seen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    NOTE = "note"
    WARNING = "warning"


class View(StrEnum):
    PATTERN = "pattern"
    FIT = "fit"
    FACTORS = "factors"
    RESULT = "result"
    VALIDATION = "validation"


@dataclass(frozen=True)
class Place:
    view: View
    modes: tuple[int, ...] = ()
    """The modes to show: rows and columns of a map, or the mode of a factor."""
    cell: tuple[int | None, ...] = ()
    """An index for each mode that matters, to select."""


@dataclass(frozen=True)
class Finding:
    name: str
    """Its kind, such as `empty-slices`: stable, for scripts and tests."""
    severity: Severity
    message: str
    place: Place
    missing_code: float | None = None
    """A value that one click declares missing."""


def warnings_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: finding.severity is Severity.NOTE))


def place_of(view: View, ndim: int, modes: tuple[int, ...], indices: dict[int, int]) -> Place:
    return Place(view, modes, tuple(indices.get(mode) for mode in range(ndim)))


def map_modes(shape: Sequence[int], mode: int) -> tuple[int, int]:
    """The map on which a slice or fibre of `mode` shows best: against the longest other mode."""
    other = max((other for other in range(len(shape)) if other != mode), key=shape.__getitem__)
    return min(mode, other), max(mode, other)
