"""The tabs. A view is imported and built when it is first asked for, so that the window opens quickly."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from tcgui.diagnostics.findings.finding import Place
from tcgui.gui.document import Document
from tcgui.gui.errors import contained
from tcgui.gui.widgets import action_button, column, frame, label, picture, row, tooltip

if TYPE_CHECKING:
    from tcgui.gui.views.base import DocumentView
    from tcgui.gui.views.parts.page import PagedView
    from tcgui.gui.views.result import ResultView

TABS = {
    "Pattern": "Where the holes are.",
    "Fit": "How the fit converged, and how closely it follows the observations.",
    "Factors": "The components of the model, and the rows that dominate them.",
    "Result": "The completed data, and how far to trust each cell.",
    "Validation": "How the fills did on cells that were held out.",
    "Compare": "Runs side by side.",
    "Numbers": "The values as a table, to read and copy.",
}


def view_class(name: str) -> Callable[[Document], DocumentView]:
    """Importing a view makes no Qt object, so a worker may do it ahead of time."""
    kind = pkgutil.resolve_name(f"tcgui.gui.views.{name.lower()}:{name}View")
    return cast("Callable[[Document], DocumentView]", kind)


def _banner(sign: str, text: str, *controls: QWidget) -> QWidget:
    line = row(picture(sign, 16), label(text), *controls)
    line.setContentsMargins(10, 3, 6, 3)
    line.setStretch(1, 1)
    return frame(line, "banner")


class _Page(QWidget):
    def __init__(self, document: Document, name: str, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._document, self._name = document, name
        self._view: DocumentView | None = None
        self._stale = _banner(
            "warning",
            "This run was made before your latest edits.",
            action_button(actions["refit"], "link", "Refit it"),
        )
        ready = action_button(actions["Result"], "link", "Show it")
        self._provisional = _banner("note", "A first result is ready, and is still being improved.", ready)
        self._layout = column(self._stale, self._provisional)
        self._layout.setSpacing(0)
        self.setLayout(self._layout)
        document.result_changed.connect(self._follow_run)
        document.live_changed.connect(self._follow_run)
        self._follow_run()

    @property
    def view(self) -> DocumentView:
        if self._view is None:
            self._view = view_class(self._name)(self._document)
            self._layout.addWidget(self._view, 1)
            self._view.show()
        return self._view

    @contained
    def showEvent(self, _: QShowEvent) -> None:
        self.view.show()

    def _follow_run(self) -> None:
        document = self._document
        stale = document.run is not None and document.live is None and document.is_stale(document.run)
        self._stale.setVisible(stale and self._name != "Pattern")
        provisional = document.live is not None and document.live.result is not None
        self._provisional.setVisible(provisional and self._name not in ("Pattern", "Result"))


class Tabs(QTabWidget):
    def __init__(self, document: Document, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setAccessibleName("Views")
        self._document = document
        self._pages = {name: _Page(document, name, actions) for name in TABS}
        self._following = False
        for name, page in self._pages.items():
            self.setTabToolTip(self.addTab(page, name), tooltip(TABS[name]))
        self.currentChanged.connect(self._stop_following)
        document.place_requested.connect(self._show_place)
        document.datasets_changed.connect(self._follow_dataset)

    def view(self, name: str) -> DocumentView:
        return self._pages[name].view

    def raise_tab(self, name: str) -> None:
        self.setCurrentWidget(self._pages[name])

    def follow_fit(self) -> None:
        """From Pattern, go to the live curves and later to the result, unless the user takes over."""
        if self.currentWidget() is self._pages["Pattern"]:
            self._open_first_page("Fit")
            self._following = True

    def follow_result(self, runs: int) -> None:
        if self._following and runs == 1:
            self.raise_tab("Result")
            cast("ResultView", self.view("Result")).select_a_fill()
        elif self._following:
            self._open_first_page("Compare")

    def _open_first_page(self, name: str) -> None:
        view = cast("PagedView", self.view(name))
        view.open_page(next(iter(view.pages)))
        self.raise_tab(name)

    def _stop_following(self) -> None:
        self._following = False

    def _follow_dataset(self) -> None:
        self._following = False
        if not self._document.runs and self._document.live is None:
            self.raise_tab("Pattern")

    def _show_place(self, place: Place) -> None:
        name = place.view.value.capitalize()
        self.raise_tab(name)
        self.view(name).show_place(place)
