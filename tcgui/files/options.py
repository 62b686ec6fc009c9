"""What the user may choose about reading a file. The defaults choose nothing."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta

from tcgui.files.tables.options import TableOptions


class ReadOptions(TableOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    variable: Annotated[
        str | None, Meta(description="The dataset or variable to read, by its path in the file.")
    ] = None
    missing: Annotated[
        tuple[float, ...], Meta(description="Values that stand for a missing one, such as -9999.")
    ] = ()
    mask: Annotated[
        str | None,
        Meta(description="A dataset in the shape of the data that says which cells were measured."),
    ] = None
    mask_marks: Annotated[
        Literal["missing", "observed", "nothing"] | None,
        Meta(description="What the mask's non-zero cells are. With 'nothing', the mask is ignored."),
    ] = None
