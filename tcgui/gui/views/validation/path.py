"""Held-out error against rank and ridge, while the search runs and afterwards."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import structs

from tcgui.completion.records import PathPoint, Search
from tcgui.completion.settings import Settings
from tcgui.gui.document import Document
from tcgui.gui.views.base import DocumentView
from tcgui.gui.views.parts.pace import LivePace
from tcgui.gui.views.parts.search import SearchChart
from tcgui.gui.widgets import column, label, row

if TYPE_CHECKING:
    from tcgui.completion.result import Result


def settings_at(result: Result, point: PathPoint) -> Settings:
    """The manual fit that a point of a result's search stands for."""
    transform, ridge = result.transform, point.ridge
    if not transform.description:
        # Automatic divides the values by their size, and a plain manual fit takes them as they are.
        ridge *= transform.unit ** (2 - 2 / result.observations.ndim)
    return structs.replace(
        result.settings,
        rank=point.rank,
        ridge=float(f"{ridge:.4g}"),
        transform=None if transform.warp == "none" else transform.warp,
        scale_modes=tuple(part.name for part in transform.slices) or None,
    )


class PathPage(DocumentView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.result_changed)
        LivePace(self)
        self.ranks, self.ridges = SearchChart("rank"), SearchChart("ridge")
        self.hint = label(role="muted")
        layout = column(self.hint, row(self.ranks, self.ridges))
        layout.setStretch(1, 1)
        self.body.setLayout(layout)
        for chart in (self.ranks, self.ridges):
            chart.picked.connect(self._use)

    @property
    def _search(self) -> Search | None:
        live, result = self.document.live, self.document.result
        if live is not None and (live.search is not None or live.result is None):
            return live.search
        return None if result is None else result.search

    def empty_text(self) -> str:
        if self._search is not None and self._search.points:
            return ""
        if self.document.live is not None:
            return "The models will appear here as they are tried."
        return "Nothing was searched for. Complete with Automatic, or with no ridge given, to see a search."

    def redraw(self) -> None:
        search = self._search
        assert search is not None
        self.hint.setText(
            "Click a point to fit the plain CP model with its rank and ridge, as a new run."
            if self.document.live is None
            else "The search is running. When it ends, click a point to use its rank and ridge."
        )
        for chart in (self.ranks, self.ridges):
            chart.show_search(search)

    def _use(self, number: int) -> None:
        result = self.document.result
        if self.document.live is None and result is not None and result.search is not None:
            self.document.request_fit(settings_at(result, result.search.points[number]))
