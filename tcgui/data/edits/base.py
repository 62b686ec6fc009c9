"""What every edit has in common."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

import msgspec

from tcgui.data.observations import Observations

Origin: TypeAlias = Literal["file-exclusions", "never-measured"]


def _tag(class_name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", class_name).lower()


class BaseEdit(
    msgspec.Struct,
    frozen=True,
    kw_only=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    tag_field="edit",
    tag=_tag,
):
    origin: Origin | None = None
    """Why opening the file made this edit. None for the user's own."""

    def apply(self, observations: Observations) -> Observations:
        raise NotImplementedError

    @property
    def description(self) -> str:
        """A short imperative phrase, as after "Undo"."""
        raise NotImplementedError
