"""The import dialog's controls: the role of each column, and the other reading options."""

from __future__ import annotations

from functools import partial

from msgspec import inspect
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from tcgui.files.tables.options import TableOptions, words_for
from tcgui.files.tables.preview import Role, TablePreview
from tcgui.gui.fields import Ticks, whole_number
from tcgui.gui.theme import theme
from tcgui.gui.widgets import Choice, Form, choice, explain

_ROWS_SHOWN = 5
_MOST_COLUMNS = 200
_COLUMNS_THAT_FIT = 7
_ROLE_HELP = (
    "A mode says which cell a row belongs to, and a value holds measurements. "
    "Any other column is kept as labels if it depends on one mode."
)
_CAPTIONS = {
    "header_mode": "Value columns are",
    "fold": "Fold time by",
    "time_step": "Round times to",
    "repeated": "Repeated cells",
    "censored": "Values like <0.5",
    "text_values": "Text as a value",
    "decimal": "Decimal mark",
}


class ColumnTable(QTableWidget):
    """The first rows, with each column's role above it."""

    role_chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        explain(self, "First rows", "The start of the table, as it is being read.")
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setWordWrap(False)
        line = self.fontMetrics().height()
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(line + 5)
        self.horizontalHeader().setDefaultSectionSize(8 * line)
        self.setFixedHeight((_ROWS_SHOWN + 3) * (line + 5) + 6)
        self.roles: dict[str, Choice] = {}

    def show_preview(self, preview: TablePreview) -> None:
        names, rows = preview.columns[:_MOST_COLUMNS], preview.rows[:_ROWS_SHOWN]
        if tuple(self.roles) != names:
            self._set_columns(names)
        self.setRowCount(1 + len(rows))
        self.setRowHeight(0, self.fontMetrics().height() + 14)
        for place, (box, role) in enumerate(zip(self.roles.values(), preview.roles, strict=False)):
            other = Role.LABEL if role is Role.LABEL else Role.UNUSED
            box.offer((each.value.capitalize(), each) for each in (Role.MODE, Role.VALUE, other))
            box.choose(role)
            for number, texts in enumerate(rows, 1):
                item = QTableWidgetItem(texts[place])
                if role is other:
                    item.setForeground(QColor(theme().colours.muted))
                self.setItem(number, place, item)

    def _set_columns(self, names: tuple[str, ...]) -> None:
        self.setRowCount(0)
        self.setRowCount(1)
        self.setColumnCount(len(names))
        self.setHorizontalHeaderLabels(names)
        sizing = QHeaderView.ResizeMode
        self.horizontalHeader().setSectionResizeMode(
            sizing.Stretch if len(names) <= _COLUMNS_THAT_FIT else sizing.Interactive
        )
        self.roles = {name: explain(choice(), f"Role of {name}", _ROLE_HELP) for name in names}
        for place, (name, box) in enumerate(self.roles.items()):
            box.activated.connect(partial(self._announce, name))
            self.setCellWidget(0, place, box)

    def _announce(self, name: str, _index: int) -> None:
        self.role_chosen.emit(name, self.roles[name].value)


class OptionsForm(QWidget):
    """A field for each option, with the help that the command line gives for it."""

    chosen = Signal(object)
    """A dictionary of the option that the user has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.form = Form()
        self.form.setContentsMargins(0, 0, 6, 0)
        self.form.setVerticalSpacing(4)
        self.setLayout(self.form)
        self.words: dict[str, Choice] = {}
        self.sheets = Ticks("Default", "All sheets")
        self.sheets.changed.connect(lambda: self.chosen.emit({"sheets": self.sheets.ticked or None}))
        self.header_line = whole_number(0, 10**6, 1)
        self.header_line.setSpecialValueText("no header")
        self.header_line.setKeyboardTracking(False)
        self.header_line.valueChanged.connect(lambda line: self.chosen.emit({"header_line": line}))
        self.header_mode = QLineEdit()
        self.header_mode.editingFinished.connect(self._name_header_mode)
        record = inspect.type_info(TableOptions)
        assert isinstance(record, inspect.StructType)
        for field in record.fields:
            if field.name not in ("modes", "value"):
                assert isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema
                widget = getattr(self, field.name, None) or self._choice_of_words(field.name)
                caption = _CAPTIONS.get(field.name, field.name.replace("_", " ").capitalize())
                self.form.add(caption, widget, field.type.extra_json_schema["description"])

    def show_preview(self, preview: TablePreview) -> None:
        options = preview.options
        self.blockSignals(True)
        self.sheets.offer(preview.sheets)
        self.sheets.tick(options.sheets or ())
        self.header_line.setValue(options.header_line or 0)
        self.header_mode.setText(options.header_mode or "")
        for name, box in self.words.items():
            box.choose(getattr(options, name))
        self.blockSignals(False)
        self.form.setRowVisible(self.sheets, len(preview.sheets) > 1)
        self.form.setRowVisible(self.header_mode, len(options.value or ()) > 1)

    def _choice_of_words(self, name: str) -> Choice:
        box = self.words[name] = choice(
            [("–", None), *((word.replace("-", " "), word) for word in words_for(name))]
        )
        box.activated.connect(lambda: self.chosen.emit({name: box.value}))
        return box

    def _name_header_mode(self) -> None:
        if self.header_mode.isModified():
            self.header_mode.setModified(False)
            self.chosen.emit({"header_mode": self.header_mode.text().strip() or None})
