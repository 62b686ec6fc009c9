"""Datasets that say which cells of another were measured."""

from __future__ import annotations

import posixpath

import numpy as np

from tcgui.data.cells import Flags, Floats, shape_text
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.archive import Archive, loaded
from tcgui.files.options import ReadOptions
from tcgui.files.tree import found_path, mask_sense


def apply_mask(archive: Archive, path: str, values: Floats, options: ReadOptions) -> tuple[str, ...]:
    """Set to NaN the values that the named mask, or an evident one, marks missing. Returns notes."""
    if options.mask_marks == "nothing":
        return ()
    mask = _named_mask(archive, path, options.mask) if options.mask else _evident_mask(archive, path)
    if mask is None:
        if options.mask_marks:
            raise InputError("The option 'mask_marks' needs the option 'mask', which names the dataset.")
        return ()
    stored = np.ma.filled(loaded(archive.variables[mask]), 0)
    if not options.mask and not ((stored == 0) | (stored == 1)).all():
        return ()
    marked = np.broadcast_to((stored != 0) & ~np.isnan(stored), values.shape)
    sense = options.mask_marks or mask_sense(mask)
    if sense not in ("missing", "observed"):
        if any(side.any() and np.isnan(values[side]).all() for side in (marked, ~marked)):
            return ()
        # Where both sides hold varied values, the mask hides no stand-ins and the data are whole without it.
        if not options.mask and not (_holds_stand_ins(values, marked) or _holds_stand_ins(values, ~marked)):
            return (f"The mask '{mask}' was not applied: the cells on both sides of it hold values.",)
        raise _question(mask, marked)
    hidden = marked if sense == "missing" else ~marked
    values[hidden] = np.nan
    return (f"Cells read as missing because of the mask '{mask}': {np.count_nonzero(hidden):,}.",)


def _named_mask(archive: Archive, path: str, name: str) -> str:
    mask_path = found_path(archive, name)
    data, mask = archive.variables[path], archive.variables[mask_path]
    if mask.problem or mask.dtype.kind not in "biuf":
        raise InputError(f"Cannot read the mask '{mask_path}'. {mask.problem or 'It holds no real numbers.'}")
    if mask.shape != data.shape or mask.cells is not data.cells:
        shapes = f"{shape_text(mask.shape)}, and '{path}' is {shape_text(data.shape)}"
        raise InputError(f"A mask needs one value for each cell of the data, but '{mask_path}' is {shapes}.")
    return mask_path


def _evident_mask(archive: Archive, path: str) -> str | None:
    data = archive.variables[path]
    masks = [
        other
        for other, variable in archive.variables.items()
        if other != path
        and posixpath.dirname(other) == posixpath.dirname(path)
        and (variable.shape, variable.cells, variable.problem) == (data.shape, data.cells, "")
        and variable.dtype.kind in "biuf"
        and mask_sense(other)
    ]
    return masks[0] if len(masks) == 1 else None


def _holds_stand_ins(values: Floats, side: Flags) -> bool:
    held = values[side & ~np.isnan(values)]
    return bool(len(held) and (held == held[0]).all())


def _question(mask: str, marked: Flags) -> AmbiguousInputError:
    count = np.count_nonzero(marked)
    choices: dict[str, object] = {
        f"They are missing, and the other {marked.size - count:,} were measured": "missing",
        f"They were measured, and the other {marked.size - count:,} are missing": "observed",
        "Ignore the mask": "nothing",
    }
    question = f"The mask '{mask}' marks {count:,} cells. Are these the missing or the observed ones?"
    return AmbiguousInputError(question, "mask_marks", choices)
