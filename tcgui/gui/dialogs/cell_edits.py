"""Dialogs that turn observations into holes, or mark cells as not applicable."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from tcgui.data.areas import Area, Band, Box, ValueRule
from tcgui.data.edits import DeclareMissing, Edit, MarkNotApplicable, SetAside
from tcgui.gui.dialogs.contents import MISSING_HELP
from tcgui.gui.dialogs.edit import EditDialog, offer_range
from tcgui.gui.document import Document
from tcgui.gui.fields import NumberField, numbers_text, parse_numbers
from tcgui.gui.maps.index_chooser import IndexChooser
from tcgui.gui.widgets import choice, frame, row

_KINDS = (("A range of each mode", Box), ("A diagonal band", Band), ("A rule on values", ValueRule))


class MissingDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        purpose = "Some files write 0 or -9999 where nothing was measured. Such cells become holes."
        super().__init__(parent, document, "Declare values missing", purpose, "Declare missing")
        findings = () if document.report is None else document.report.findings
        suspects = [finding.missing_code for finding in findings if finding.missing_code is not None]
        codes = QLineEdit(numbers_text(suspects), placeholderText="for example -9999 0")
        self.codes = self.form.add("Values", codes, MISSING_HELP)
        self.refresh_on(self.codes.textChanged)

    def edit(self) -> Edit | None:
        codes = parse_numbers(self.codes.text())
        return DeclareMissing(codes) if codes else None


class _AreaDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, title: str, purpose: str, verb: str) -> None:
        super().__init__(parent, document, title, purpose, verb)
        self.kind = self.form.add(
            "Choose by", choice(_KINDS), "You can also drag a region or band in Pattern."
        )
        self.ranges = [self._range(mode) for mode in range(self.observations.ndim)]
        last = self.observations.ndim - 1
        self.across = self.mode_choice("Mode x", "For fluorescence scatter, the excitation.", last)
        self.down = self.mode_choice("Mode y", "For fluorescence scatter, the emission.", last - 1)
        self.slope = self.form.add(
            "Slope",
            NumberField(1),
            "The band follows y = slope × x: 1 for first-order scatter, 2 for second-order.",
        )
        self.side = self.form.add(
            "Take values",
            choice((("between the limits", False), ("outside the limits", True))),
            "Values equal to a limit are between the limits.",
        )
        limit = "A limit on the values, or for a band on y − slope × x, in the modes' labels."
        self.low = self.form.add("Lower limit", NumberField(blank="none"), limit)
        self.high = self.form.add("Upper limit", NumberField(blank="none"), limit)
        self.kind.currentIndexChanged.connect(self._follow_kind)
        self.refresh_on(self.kind.currentIndexChanged, self.side.currentIndexChanged)
        self.refresh_on(*(field.textChanged for field in (self.slope, self.low, self.high)))
        self._follow_kind()

    def edit(self) -> Edit | None:
        return None if (area := self.area()) is None else SetAside(area)

    def area(self) -> Area | None:
        ends = (sorted(field.slider.value() for field in pair) for pair in self.ranges)
        spans = {mode: np.arange(first, last + 1) for mode, (first, last) in enumerate(ends)}
        shape = self.observations.shape
        box = Box.of(
            self.observations, {mode: span for mode, span in spans.items() if len(span) < shape[mode]}
        )
        if self.kind.value is Box:
            return box if box.sides else None
        low, high = self.low.number(), self.high.number()
        if low is None and high is None:
            return None
        if self.kind.value is Band:
            return Band(
                self.axis_of(self.across).name, self.axis_of(self.down).name, low, high, self.slope.required()
            )
        return ValueRule(low, high, bool(self.side.value), box if box.sides else None)

    def modes_to_preview(self) -> tuple[int, int] | None:
        modes = self.down.currentIndex(), self.across.currentIndex()
        return modes if self.kind.value is Band and modes[0] != modes[1] else None

    def _range(self, mode: int) -> tuple[IndexChooser, IndexChooser]:
        axis = self.observations.axes[mode]
        first, last = IndexChooser(pooling=False), IndexChooser(pooling=False)
        self.form.add(axis.name, frame(row(first, last)), f"The first and last index of {axis.name} to take.")
        offer_range(first, last, axis)
        for field, word in ((first, "from"), (last, "to")):
            field.name.setText(word)
            field.slider.setAccessibleName(f"{axis.name} {word}")
            self.refresh_on(field.changed)
        return first, last

    def _follow_kind(self) -> None:
        kind = self.kind.value
        for first, _ in self.ranges:
            self.form.setRowVisible(first.parentWidget() or first, kind is not Band)
        for field in (self.across, self.down, self.slope):
            self.form.setRowVisible(field, kind is Band)
        self.form.setRowVisible(self.side, kind is ValueRule)
        for limit in (self.low, self.high):
            self.form.setRowVisible(limit, kind is not Box)
            limit.clear()


class SetAsideDialog(_AreaDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        purpose = "Observations that you distrust become holes, and get filled."
        super().__init__(parent, document, "Set cells aside", purpose, "Set aside")


class TrialDialog(_AreaDialog):
    assurance = "Your data are not changed."

    def __init__(self, parent: QWidget, document: Document) -> None:
        purpose = "Hide measured cells, fill them again with the present settings, and see how the fills did."
        super().__init__(parent, document, "Test me", purpose, "Test")


class NotApplicableDialog(_AreaDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        purpose = "Cells that have no meaning, such as the sea in a land grid, are neither fitted nor filled."
        super().__init__(parent, document, "Mark cells as not applicable", purpose, "Mark")

    def edit(self) -> Edit | None:
        return None if (area := self.area()) is None else MarkNotApplicable(area)
