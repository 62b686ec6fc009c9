"""Where the holes are."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.finding import Place
from tcgui.diagnostics.pattern.connectivity import Blocks
from tcgui.gui.document import Document
from tcgui.gui.maps.census import Census
from tcgui.gui.maps.dragging import DraggingMap, Tool
from tcgui.gui.maps.shading import Colouring, Shading
from tcgui.gui.maps.slice_chooser import SliceChooser
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.maps.survey import Order, Survey
from tcgui.gui.plots.controls import Options, Switch
from tcgui.gui.views.base import DocumentView
from tcgui.gui.views.pattern.area import AreaBar
from tcgui.gui.views.pattern.galleries import PairsPage, SlicesPage
from tcgui.gui.views.pattern.holes import HolesPage
from tcgui.gui.views.pattern.trial import TrialBanner
from tcgui.gui.widgets import STRETCH, column, explain, frame, label, row
from tcgui.gui.worker import Background

_PAGES = {
    "Map": "Any two modes, with the others sliced or pooled.",
    "Pairs": "Every pair of modes at once.",
    "Slices": "Many slices side by side.",
    "Holes": "The holes split into scattered cells, gaps, fibres and slices.",
}
_TOOLS = {
    Tool.REGION: "Dragging outlines a region. With the keyboard, hold Shift and press the arrows.",
    Tool.BAND: "Dragging outlines a diagonal band, through every slice.",
    Tool.PAN: "Dragging moves the map. The middle button does so with any tool.",
}
_COLOURING_HELP = (
    "What the colours show: the share of cells observed, the mean value on one scale for all slices or on "
    "each slice's own, or the block if the observations fall into blocks that share no index."
)
_ORDER_HELP = (
    "By coverage puts the least observed indices first. By block puts each block's indices together."
)


class PatternView(DocumentView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.observations_changed, document.report_changed)
        self._census: Census | None = None
        self._survey: Survey | None = None
        self._dataset = document.current
        self._natural = Colouring.PATTERN
        self._shown: Shading | None = None
        self._surveying = Background(self)

        self.pages = Switch("Pattern pages", _PAGES)
        self.tools = Switch("What dragging does", {tool.value: text for tool, text in _TOOLS.items()})
        self.colouring = explain(Options(), "Colour", _COLOURING_HELP)
        self.order = explain(Options(), "Order", _ORDER_HELP)
        self.chooser = SliceChooser(pooling=True)
        self.map = DraggingMap()
        self.area_bar = AreaBar(document, self.map)
        self.trial = TrialBanner(document)
        self.pairs, self.slices, self.holes = PairsPage(), SlicesPage(), HolesPage()

        self.colouring.setMinimumContentsLength(9)
        self.order.setMinimumContentsLength(7)
        self._styles = frame(
            row(label("Colour", "muted"), self.colouring, label("Order", "muted"), self.order)
        )
        self._stack = QStackedWidget()
        map_page = frame(column(self.trial, self.map, self.area_bar))
        pages: tuple[QWidget, ...] = (map_page, self.pairs, self.slices, self.holes)
        for page in pages:
            self._stack.addWidget(page)
        self._dragging = frame(row(label("Drag", "muted"), self.tools))
        top = row(self.pages, self._styles, STRETCH, self._dragging)
        top.insertSpacing(1, 10)
        self.body.setLayout(column(top, self.chooser, self._stack, margin=8))

        for signal in (
            self.pages.switched,
            self.colouring.activated,
            self.order.activated,
            self.chooser.changed,
            self.slices.changed,
        ):
            signal.connect(self.invalidate)
        self.tools.switched.connect(self._use_tool)
        self.map.picked.connect(self._pick)
        self.pairs.opened.connect(self._enlarge)
        self.slices.opened.connect(self._enlarge)
        self.map.located.connect(document.select)
        self.trial.changed.connect(self._follow_trial)
        document.observations_changed.connect(self._forget)

    def show_page(self, name: str) -> None:
        self.pages[name].setChecked(True)

    def redraw(self) -> None:
        observations, report = self.document.observations, self.document.report
        assert observations is not None
        self.chooser.set_axes(observations.axes)
        self._offer_choices(observations)
        page, order = self.pages.value, Order(self.order.currentText())
        if page == "Holes":
            self.holes.show_holes(observations, None if report is None else report.holes)
        elif self._survey is None or self._survey.order is not order:
            self._census = self._census or Census(observations)
            self._surveying.run(partial(Survey.of, self._census, order, self._blocks), self._take_survey)
        else:
            self._draw_maps(page, self._survey)
        self.chooser.hide_mode(self.slices.stepped_mode if page == "Slices" else None)
        self.chooser.setVisible(page in ("Map", "Slices"))
        self._styles.setVisible(page != "Holes")
        self._dragging.setVisible(page == "Map")
        self._stack.setCurrentIndex(list(_PAGES).index(page))

    def show_selection(self) -> None:
        before = self.chooser.slicing
        self.chooser.show_cell(self.document.selection or ())
        if self.chooser.slicing == before:
            self._mark()
        else:
            self.redraw()

    def go_to(self, place: Place) -> None:
        report = self.document.report
        findings = [each for each in (() if report is None else report.findings) if each.place is place]
        if any(finding.name == "disconnected-blocks" for finding in findings):
            self.colouring.choose(Colouring.BLOCKS)
            self.order.choose(Order.BLOCK)
        else:
            coded = any(finding.missing_code is not None for finding in findings)
            self.colouring.choose(Colouring.VALUES if coded else Colouring.PATTERN)
        if place.modes:
            self.chooser.show_modes(*place.modes[:2])
            self.chooser.pool_all()
            self.chooser.show_cell(place.cell, unpool=True)
            self.map.show_all()
        self.show_page("Map" if place.modes else "Pairs")

    @property
    def _blocks(self) -> Blocks | None:
        report = self.document.report
        return report.blocks if report is not None and len(report.blocks) > 1 else None

    def _offer_choices(self, observations: Observations) -> None:
        absent = {Colouring.BLOCKS, Order.BLOCK} if self._blocks is None else set()
        absent |= {Colouring.ERRORS} if self.trial.errors is None else set()
        self.colouring.narrow([each for each in Colouring if each not in absent])
        if (report := self.document.report) is not None:
            # With no holes to show, the map would be one flat colour.
            before, self._natural = self._natural, Colouring.PATTERN if report.missing else Colouring.VALUES
            if self.colouring.value is before:
                self.colouring.choose(self._natural)
        self.order.narrow([each for each in Order if each not in absent])
        self.pages["Slices"].setEnabled(observations.ndim > 2)
        if observations.ndim == 2 and self.pages.value == "Slices":
            self.show_page("Map")
        if self.order.value is not Order.STORED and self.tools.value == Tool.BAND:
            self.tools[Tool.REGION].setChecked(True)

    def _draw_maps(self, page: str, survey: Survey) -> None:
        slicing, colouring = self.chooser.slicing, Colouring(self.colouring.currentText())
        blocks = self._blocks if colouring is Colouring.BLOCKS else None
        if page == "Map" and colouring is Colouring.VALUES and slicing.pooled == slicing.others != ():
            # Means span less than the values do, and there is no other slice to compare with.
            colouring = Colouring.SLICE_VALUES
        shading = Shading(survey, slicing, colouring, blocks, self.trial.errors)
        if page != "Map":
            (self.pairs if page == "Pairs" else self.slices).show_shading(shading)
        elif shading != (shown := self._shown):
            modes = slicing.rows, slicing.columns
            if shown is None or (shown.survey, shown.slicing.rows, shown.slicing.columns) != (survey, *modes):
                self.map.set_outline(None)
            self._shown = shading
            self.map.show_shading(shading)
            self.area_bar.follow(shading)
        self._mark()

    def _mark(self) -> None:
        if self._shown is not None:
            self.map.mark(self._shown.slicing.place(self.document.selection))
        self.slices.mark(self.document.selection)

    def _pick(self, row: int, column: int) -> None:
        if self._shown is not None:
            self.document.select(self._shown.slicing.cell(row, column, self.document.selection))

    def _enlarge(self, slicing: Slicing) -> None:
        self.chooser.show_modes(slicing.rows, slicing.columns)
        self.chooser.pool_all()
        self.chooser.show_cell(slicing.fixed, unpool=True)
        self.show_page("Map")
        self.map.setFocus()

    def _use_tool(self, name: str) -> None:
        self.map.use(Tool(name))
        self.area_bar.refresh()
        if name == Tool.BAND:
            # A band is seen in the values, and is straight only while the indices are in order.
            if self.colouring.value is not Colouring.SLICE_VALUES:
                self.colouring.choose(Colouring.VALUES)
            self.order.choose(Order.STORED)
            self.invalidate()

    def _take_survey(self, survey: Survey) -> None:
        self._survey = survey
        self.invalidate()

    def _follow_trial(self) -> None:
        if self.trial.errors is not None:
            self.colouring.choose(Colouring.ERRORS)
            self.show_page("Map")
        self.invalidate()

    def _forget(self) -> None:
        """After an edit the old picture stays until the new one is ready. Another dataset starts afresh."""
        self._surveying.cancel()
        self._census = self._survey = self._shown = None
        self.map.set_outline(None)
        self.area_bar.follow(None)
        if self.document.current is not self._dataset:
            self._dataset, self._natural = self.document.current, Colouring.PATTERN
            self.map.clear()
            self.map.show_all()
            self.pairs.set_panels(())
            self.slices.gallery.set_panels(())
            self.chooser.set_axes(())
            self.tools[Tool.REGION].setChecked(True)
            for box in (self.colouring, self.order):
                box.setCurrentIndex(0)
            self.show_page("Map")
