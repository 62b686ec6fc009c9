"""Which missing cells the observations fix: those whose gradient is a combination of the observed cells'.

The test is about the pattern, for generic factors, and it is local: it does not prove uniqueness.
"""

from __future__ import annotations

import numpy as np

from tcgui.data.cells import Flags, shape_text
from tcgui.data.observations import Observations, as_observations
from tcgui.diagnostics.determinacy.corner import decisive_corner
from tcgui.diagnostics.determinacy.fixedness import Determinacy, Fixedness
from tcgui.diagnostics.determinacy.null_space import free_motion
from tcgui.diagnostics.determinacy.reduction import contracted, core
from tcgui.diagnostics.determinacy.signs import sign_flips
from tcgui.engine.checks import require_whole
from tcgui.limits import MAX_RANK, require_memory
from tcgui.progress import checked_spans

_PATIENCE_WHEN_DECISIVE = 20
_PATIENCE_WITH_A_CORNER = 0.2
_CELLS_AT_ONCE = 1 << 18


def determinacy(
    observations: Observations, rank: int, *, signs: bool = True, seed: int = 0, decisive: bool = False
) -> Determinacy:
    """The test at `rank`, from the entries alone. At rank one, `signs` also finds cells that can flip sign.

    The work is bounded. The bound is far higher at rank one and if `decisive`, which is for an answer
    that decides whether cells are filled at all.
    """
    pattern = core(observations, rank)
    if rank == 1 and not pattern.is_full:
        pattern = contracted(pattern)
    if pattern.is_full:
        return Determinacy(rank, pattern.rows)
    random = np.random.default_rng(seed)
    if rank > 1 and (corner := decisive_corner(pattern, rank)) is not None:
        motion = free_motion(corner, rank, random, _PATIENCE_WITH_A_CORNER)
        if motion is not None and motion.is_still:
            return Determinacy(rank, pattern.rows)
    motion = free_motion(pattern, rank, random, _PATIENCE_WHEN_DECISIVE if decisive or rank == 1 else 1)
    if motion is None:
        return Determinacy(rank, pattern.rows, checked=False)
    flips = sign_flips(pattern, random) if signs and rank == 1 else ()
    return Determinacy(
        rank, pattern.rows, None if motion.is_still else motion, flips or (), flips is not None
    )


def undetermined(observations: Observations, rank: int) -> Flags:
    """True at each missing cell that the Jacobian test shows a model of this rank to leave free."""
    observations = as_observations(observations)
    require_whole("rank", rank, 1, MAX_RANK)
    shape = observations.shape
    advice = "The result of complete gives the status of chosen cells."
    require_memory(observations.size, f"A flag for each of {shape_text(shape)} cells", advice)
    answer = determinacy(observations, int(rank), signs=False, decisive=True)
    free = np.empty(observations.size, np.bool_)
    for span in checked_spans(len(free), _CELLS_AT_ONCE):
        cells = np.transpose(np.unravel_index(np.arange(span.start, span.stop), shape))
        free[span] = answer.at(cells) == Fixedness.FREE
    free[observations.keys] = False
    return free.reshape(shape)
