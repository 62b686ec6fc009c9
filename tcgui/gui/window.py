"""The main window, which only puts the docks, tabs and actions together."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget

from tcgui.gui.actions import EDIT_DIALOGS, make_actions
from tcgui.gui.commands.editing import Editing
from tcgui.gui.commands.exporting import Exporting
from tcgui.gui.commands.fitting import Fitting
from tcgui.gui.commands.opening import Opening
from tcgui.gui.commands.project import Project
from tcgui.gui.document import Document
from tcgui.gui.jobs import Jobs
from tcgui.gui.menus import build_menus
from tcgui.gui.panels.cell import CellPanel
from tcgui.gui.panels.data import DataPanel
from tcgui.gui.panels.findings import FindingsBar
from tcgui.gui.panels.model import ModelPanel
from tcgui.gui.panels.settings import SettingsForm
from tcgui.gui.panels.start import StartScreen
from tcgui.gui.panels.status import StatusBar
from tcgui.gui.panels.tabs import Tabs
from tcgui.gui.widgets import icon
from tcgui.gui.worker import Worker

_Area = Qt.DockWidgetArea


class Window(QMainWindow):
    closed = Signal()
    """Qt's own signal for the last window is not sent for one that hides itself while closing."""

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("tcgui"))
        self.document = document = Document(self)
        self.jobs = jobs = Jobs(self)
        self.form = SettingsForm(document)
        self.opening = Opening(self, document, jobs)
        self.editing = Editing(self, document, jobs)
        self.fitting = Fitting(self, document, jobs, self.form)
        self.exporting = Exporting(self, document, jobs, self.form)
        self.project = Project(self, document, jobs)
        self.commands = commands = make_actions(self)
        self._may_close = False

        self.start = StartScreen(self.opening, commands)
        self.tabs = Tabs(document, commands)
        self._centre = QStackedWidget()
        self._centre.addWidget(self.start)
        self._centre.addWidget(self.tabs)
        self.setCentralWidget(self._centre)
        self.data = DataPanel(
            document, self.editing, commands, [commands[name] for name in EDIT_DIALOGS.values()]
        )
        self.cell = CellPanel(document)
        self.model = ModelPanel(document, self.form, commands)
        self.findings = FindingsBar(document, commands["continue"])
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self._docks = (
            self._dock("Data", self.data, _Area.LeftDockWidgetArea),
            self._dock("Selected cell", self.cell, _Area.LeftDockWidgetArea),
            self._dock("Model", self.model, _Area.RightDockWidgetArea),
            self._dock("Findings", self.findings, _Area.BottomDockWidgetArea),
        )
        self.status = StatusBar(jobs)
        self.setStatusBar(self.status)
        build_menus(self)

        self.findings.retitled.connect(self._docks[-1].setWindowTitle)
        self.opening.project_opened.connect(self.project.adopt)
        self.fitting.started.connect(self.tabs.follow_fit)
        self.fitting.trial_started.connect(commands["Pattern"].trigger)
        self.fitting.finished.connect(self.tabs.follow_result)
        document.datasets_changed.connect(self._follow_document)
        document.modified_changed.connect(self._follow_document)
        self._follow_document()
        self._restore_layout()

    def show_tab(self, name: str) -> None:
        self.tabs.raise_tab(name)

    def reset_layout(self) -> None:
        self.restoreState(self._first_layout)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.start.invite(True)

    def dragLeaveEvent(self, _: QDragLeaveEvent) -> None:
        self.start.invite(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start.invite(False)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opening.open(_local_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and self.project.has_work_to_lose:
            event.ignore()
            self.project.before_quitting(self._close_regardless)
            return
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("layout", self.saveState())
        # Hidden first, since a job cannot stop while its code is being compiled.
        self.hide()
        Worker.stop_all()
        self.closed.emit()

    def _close_regardless(self) -> None:
        self._may_close = True
        self.close()

    def _dock(self, title: str, panel: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        features = (
            QDockWidget.DockWidgetFeature.DockWidgetMovable | QDockWidget.DockWidgetFeature.DockWidgetClosable
        )
        dock = QDockWidget(title, self, features=features)
        dock.setObjectName(title)
        dock.setWidget(panel)
        self.addDockWidget(area, dock)
        return dock

    def _restore_layout(self) -> None:
        line = self.fontMetrics().height()
        # The title bar comes on top, and would push Cancel off a small screen.
        room = self.screen().availableSize() - QSize(0, 3 * line)
        self.resize(room.boundedTo(QSize(90 * line, 56 * line)))
        data, cell, model, findings = self._docks
        self.resizeDocks(
            [data, model], [self.data.minimumWidth(), self.model.minimumWidth()], Qt.Orientation.Horizontal
        )
        self.resizeDocks([data, cell, findings], [34 * line, 11 * line, 7 * line], Qt.Orientation.Vertical)
        self._first_layout = self.saveState()
        settings = QSettings()
        for key, restore in (("geometry", self.restoreGeometry), ("layout", self.restoreState)):
            if isinstance(stored := settings.value(key), QByteArray):
                restore(stored)

    def _follow_document(self) -> None:
        dataset, path = self.document.dataset, self.project.path
        self._centre.setCurrentWidget(self.start if dataset is None else self.tabs)
        name = path.name if path is not None else dataset.name if dataset is not None else ""
        self.setWindowTitle(f"{name}[*] – tcgui" if name else "tcgui[*]")
        self.setWindowModified(self.document.modified)


def _local_paths(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
