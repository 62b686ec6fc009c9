"""What the dialogs for edits share: a live preview of the edit, and the choice of a mode."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from tcgui.data.axis import Axis
from tcgui.data.edits import Edit
from tcgui.data.observations import Observations
from tcgui.gui.dialogs.base import Dialog
from tcgui.gui.dialogs.preview import TensorPreview
from tcgui.gui.document import Document
from tcgui.gui.maps.index_chooser import IndexChooser
from tcgui.gui.widgets import Choice, choice
from tcgui.gui.worker import Background
from tcgui.wording import counted


class EditDialog(Dialog[Edit]):
    assurance = "You can undo this, and your file is never changed."

    def __init__(self, parent: QWidget, document: Document, title: str, purpose: str, verb: str) -> None:
        super().__init__(parent, title, f"{purpose} {self.assurance}", verb)
        assert document.observations is not None
        self.observations: Observations = document.observations
        self.selection = document.selection
        self.preview = TensorPreview()
        self.body.addWidget(self.preview, 1)
        self._background = Background(self)
        self.setMinimumWidth(32 * self.fontMetrics().height())

    def edit(self) -> Edit | None:
        """None while the fields do not yet say anything."""
        raise NotImplementedError

    def modes_to_preview(self) -> tuple[int, int] | None:
        return None

    def answer(self) -> Edit | None:
        return self.edit()

    def refresh(self) -> None:
        self._background.cancel()
        self.ok.setEnabled(False)
        before, edit = self.observations, self.edit()
        if edit is None:
            self.preview.show_tensor(before, "Now", self.modes_to_preview())
        else:
            self.ok.setEnabled(True)
            self._background.run(lambda: edit.apply(before), self._show, self.refuse)

    def mode_choice(self, name: str, sentence: str, first: int = 0) -> Choice:
        axes = self.observations.axes
        box = self.form.add(name, choice((axis.name, axis) for axis in axes), sentence)
        box.setCurrentIndex(first)
        self.refresh_on(box.currentIndexChanged)
        return box

    def axis_of(self, box: Choice) -> Axis:
        return self.observations.axes[box.currentIndex()]

    def index_field(self, name: str, sentence: str) -> IndexChooser:
        field = self.form.add(name, IndexChooser(pooling=False), sentence)
        field.name.hide()
        self.refresh_on(field.changed)
        return field

    def _show(self, after: Observations) -> None:
        lost = len(self.observations) - len(after)
        lead = f"{counted(lost, 'observation')} fewer, leaving" if lost else "Afterwards"
        self.preview.show_tensor(after, lead, self.modes_to_preview())


def offer_range(first: IndexChooser, last: IndexChooser, axis: Axis) -> None:
    for field, index in ((first, 0), (last, axis.size - 1)):
        field.set_axis(axis)
        field.slider.setValue(index)
