"""An open dataset, with its history of edits and what has been worked out for it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec import structs

from tcgui.completion.records import Fit, Search
from tcgui.data.edits import Edit
from tcgui.data.observations import Observations

if TYPE_CHECKING:
    from tcgui.completion.result import Result
    from tcgui.diagnostics.pattern.report import PatternReport
    from tcgui.workflow.dataset import Dataset, Run
    from tcgui.workflow.trial import Trial

Edits: TypeAlias = tuple[Edit, ...]


@dataclass(frozen=True)
class Live:
    """What the running fit has reported so far."""

    fit: Fit | None = None
    search: Search | None = None
    result: Result | None = None


@dataclass(eq=False)
class OpenDataset:
    """A dataset and the window's state for it. Jobs hold this, so their answers reach the right one."""

    dataset: Dataset
    observations: Observations
    """The source after the recipe's edits."""
    saved: Dataset
    """As it was last opened or saved."""
    paths: tuple[Path, ...] = ()
    """The files that it was read from in this sitting, if any."""
    report: PatternReport | None = None
    run: Run | None = None
    live: Live | None = None
    trial: Trial | None = None
    """The last Test me, until the next edit."""
    earlier: list[Edits] = field(default_factory=list)
    later: list[Edits] = field(default_factory=list)
    """The lists of edits that Undo and Redo lead to, nearest last."""

    @property
    def unsaved(self) -> bool:
        return self.dataset is not self.saved

    def take_edits(self, edits: Edits, observations: Observations) -> None:
        """Record the outcome of a list of edits. The next list along either history is a step in it."""
        before = self.dataset.recipe.edits
        if self.later and edits == self.later[-1]:
            self.later.pop()
            self.earlier.append(before)
        elif self.earlier and edits == self.earlier[-1]:
            self.earlier.pop()
            self.later.append(before)
        else:
            self.later.clear()
            self.earlier.append(before)
        self.dataset = replace(self.dataset, recipe=structs.replace(self.dataset.recipe, edits=edits))
        self.observations = observations
        self.report = self.live = self.trial = None
