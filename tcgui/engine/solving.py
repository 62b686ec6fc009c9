"""From a block of packed equations to factor rows."""

from __future__ import annotations

import numpy as np

from tcgui.data.cells import Floats, Integers
from tcgui.engine.by_entries import ModeEntries
from tcgui.engine.kernels.lanes import LANES, aligned_zeros
from tcgui.engine.kernels.rows import measure_rows, solve_equations
from tcgui.engine.stack import FactorStack
from tcgui.progress import check_cancelled, spans

_NO_NOISE = np.empty((0, 0))
_DESIGN_AT_ONCE = 1 << 18
_EPSILON = float(np.finfo(np.float64).eps)


def solve_rows(
    equations: Floats, rank: int, prior: Floats, rows: Floats, noise: Floats = _NO_NOISE
) -> Integers:
    """Overwrite `rows`, except those too ill-conditioned for their equations, whose numbers are returned."""
    unsolved = np.empty(len(equations), np.bool_)
    solve_equations(equations, rank, prior, noise, aligned_zeros(len(prior) + rank, LANES), rows, unsolved)
    return unsolved.nonzero()[0]


def row_squares(equations: Floats, rank: int, rows: Floats) -> tuple[Floats, float]:
    """Each row's sum of squared residuals, and the size that their rounding error is relative to."""
    squares = np.empty(len(equations))
    return squares, measure_rows(equations, rank, rows, squares)


def solve_from_design(
    entries: ModeEntries, stack: FactorStack, ridges: Floats, rows: Integers, factor: Floats
) -> None:
    """Minimum-norm rows from Z itself, which has twice the digits of ZᵀZ."""
    counts = entries.starts[rows + 1] - entries.starts[rows]
    factor[rows[counts == 0]] = 0.0
    # Rows of like length are padded to one length and decomposed together.
    classes = np.frexp(counts)[1]
    for size_class in np.unique(classes[counts > 0]):
        alike = rows[classes == size_class]
        longest = int(counts[classes == size_class].max())
        for span in spans(len(alike), _DESIGN_AT_ONCE // ((longest + stack.rank) * stack.rank)):
            triangles = _triangles(entries, stack, ridges, alike[span], longest)
            factor[alike[span]] = _least_norm(triangles, factor[alike[span]], longest)


def _triangles(
    entries: ModeEntries, stack: FactorStack, ridges: Floats, rows: Integers, longest: int
) -> Floats:
    """The R of [Z y] = QR, with the ridge as further lines: each row's least-squares problem, but small."""
    penalty = np.eye(stack.rank, stack.rank + 1) * np.sqrt(ridges)[:, None]
    triangles = np.tile(penalty[ridges > 0], (len(rows), 1, 1))
    for span in spans(longest, _DESIGN_AT_ONCE // stack.rank):
        check_cancelled()
        places = entries.starts[rows, None] + np.arange(span.start, span.stop)
        present = places < entries.starts[rows + 1, None]
        design = entries.design(stack, np.where(present, places, 0)) * present[..., None]
        triangles = np.asarray(np.linalg.qr(np.concatenate([triangles, design], axis=1), mode="r"))
    return triangles


def _least_norm(triangles: Floats, old: Floats, longest: int) -> Floats:
    design, values = triangles[..., :-1], triangles[..., -1]
    left, singular, right = np.linalg.svd(design, full_matrices=False)
    kept = singular > singular[:, :1] * _EPSILON * max(longest, design.shape[2])
    safe = np.where(kept, singular, 1.0)
    new = np.einsum("nk,nkr->nr", np.einsum("nmk,nm->nk", left, values) * kept / safe, right)

    def cost(rows: Floats) -> Floats:
        residuals = values - np.einsum("nmr,nr->nm", design, rows)
        return np.asarray((residuals**2).sum(axis=1))

    # A direction too faint to resolve may still have been doing work in the old row.
    no_worse = cost(new) <= cost(old) * (1 + 16 * _EPSILON) + 1e-26 * (values**2).sum(axis=1)
    return np.where(no_worse[:, None], new, old)
