"""A source, what the user has done to it, and the runs made on it."""

from __future__ import annotations

from dataclasses import dataclass, field

from tcgui.completion.result import Result
from tcgui.data.cells import Floats
from tcgui.data.edits import apply_edits
from tcgui.data.observations import Observations
from tcgui.files.source import Source
from tcgui.workflow.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    recipe: Recipe
    """As it was when the run was made."""
    result: Result


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    source: Source
    """What was read. Edits never touch it."""
    recipe: Recipe = field(default_factory=Recipe)
    runs: tuple[Run, ...] = ()
    truth: tuple[Floats, ...] | None = None
    """The factor matrices of a planted tensor."""

    def edited(self) -> Observations:
        """The source after the recipe's edits, which are replayed on each call."""
        return apply_edits(self.source.observations, self.recipe.edits)

    def is_stale(self, run: Run) -> bool:
        """Whether the data have been edited since the run was made."""
        return run.recipe.edits != self.recipe.edits
