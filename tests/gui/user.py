"""Someone at the window, who finds things by the words on them and uses the mouse."""

from unittest import mock

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QMessageBox,
    QScrollArea,
    QWidget,
)

from tcgui.gui.worker import Worker

LEFT = Qt.MouseButton.LeftButton


def keep_preferences_in(folder):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


def pause(milliseconds):
    """Unlike `QTest.qWait`, this lets the workers have the interpreter meanwhile."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition):
    while not condition():
        pause(5)


def settle():
    """Wait until every job, every pause after typing, and whatever those start have finished."""

    def waiting():
        dialog = QApplication.activeModalWidget()
        timers = [] if dialog is None else dialog.findChildren(QTimer)
        return Worker.active or any(timer.isActive() and timer.isSingleShot() for timer in timers)

    while True:
        wait_until(lambda: not waiting())
        pause(15)
        if not waiting():
            return


def share_of(colour, image):
    return (image == QColor(colour).getRgb()[:3]).all(axis=-1).mean()


def _words(text):
    return text.replace("&", "").removesuffix("…")


class User:
    def __init__(self, window):
        self.window, self.document = window, window.document

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def message(self):
        """The text of the open message box, if there is one."""
        return self.dialog.text() if isinstance(self.dialog, QMessageBox) else None

    @property
    def view(self):
        return self.window.tabs.currentWidget().view

    def reads(self, within=None):
        """All the text on the labels that can be seen."""
        labels = (within or self.dialog or self.window).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())

    def find(self, name):
        """The visible control with this text or accessible name, or else the first that starts so."""
        if isinstance(name, QWidget):
            return name
        named = [
            (_words(text), widget)
            for widget in (self.dialog or self.window).findChildren(QWidget)
            if widget.isVisible()
            for text in (
                widget.accessibleName(),
                widget.text() if isinstance(widget, QAbstractButton) else "",
            )
        ]
        found = [widget for text, widget in named if text == name]
        found += [widget for text, widget in named if text.startswith(name)]
        assert found, f"There is no '{name}' among {sorted({text for text, _ in named})}"
        return found[0]

    def click(self, name, at=None, *, wait=True):
        widget = self.find(name)
        assert widget.isVisible() and widget.isEnabled(), f"{name} cannot be clicked"
        for area in widget.window().findChildren(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        # A tick box answers only on its box and its words.
        near = QPoint(8, widget.height() // 2) if isinstance(widget, QAbstractButton) else QPoint()
        QTest.mouseClick(widget, LEFT, pos=at or near)
        if wait:
            settle()

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, pos=start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, pos=end)
        settle()

    def type(self, name, text):
        field = self.find(name)
        field.selectAll()
        QTest.keyClicks(field, text)
        settle()

    def menu(self, *titles, wait=True):
        bar = self.window.menuBar()
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(self._action(bar, titles[0])).center())
        for title in titles[1:]:
            self.pick(title, wait=wait)

    def pick(self, title, *, wait=True):
        """Click an entry of the open menu."""
        wait_until(QApplication.activePopupWidget)
        menu = QApplication.activePopupWidget()
        action = self._action(menu, title)
        assert action.isEnabled(), f"{title} cannot be chosen"
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        if action.menu() is not None:
            wait_until(action.menu().isVisible)
        if wait:
            settle()

    def drop_down(self, name, title):
        """Click a button that has a menu, and then an entry."""
        QTimer.singleShot(0, lambda: self.pick(title, wait=False))
        self.click(name)

    def choose(self, name, text):
        box = self.find(name)
        entry = box.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert entry >= 0, f"There is no '{text}' among {[box.itemText(at) for at in range(box.count())]}"
        QTest.mouseClick(box, LEFT)
        self.click_row(box.view(), entry, wait=False)
        # A list ignores the click that comes too soon after the one that opened it.
        if box.view().isVisible():
            self.click_row(box.view(), entry, wait=False)
        settle()

    def click_row(self, table, number, *, wait=True):
        index = table.model().index(number, 0)
        table.scrollTo(index)
        middle = table.visualRect(index).center()
        QTest.mouseMove(table.viewport(), middle)
        QTest.mouseClick(table.viewport(), LEFT, pos=middle)
        if wait:
            settle()

    def spin(self, name, value):
        """Click the arrows of a number until it has this value."""
        box = self.find(name)
        for _ in range(abs(value - box.value())):
            height = box.height() // 4 * (1 if value > box.value() else 3)
            self.click(box, QPoint(box.width() - 8, height), wait=False)
        assert box.value() == value

    def tab(self, name, bar=None):
        bar = bar or self.window.tabs.tabBar()
        place = [bar.tabText(at) for at in range(bar.count())].index(name)
        self.click(bar, bar.tabRect(place).center())

    def picking(self, *paths):
        """Within this, the system's file dialog answers with these paths."""
        names = [str(path) for path in paths]
        one = mock.Mock(side_effect=[(name, "") for name in names])
        every = mock.Mock(return_value=(names, ""))
        return mock.patch.multiple(
            QFileDialog, getOpenFileNames=every, getOpenFileName=one, getSaveFileName=one
        )

    def open(self, *paths):
        with self.picking(*paths):
            self.click(self.window.data.open)

    def complete(self, rank=None):
        self.click("Automatic" if rank is None else "Manual")
        if rank is not None:
            self.spin(self.window.form.rank, rank)
        self.click(self.window.model.complete)
        assert self.message is None, self.dialog.detailedText() or self.message

    def export(self, path, kind):
        self.click(self.window.model.export)
        self.choose("Format", kind)
        with self.picking(path):
            self.click("Export")
        assert self.dialog is None, self.reads()

    def write(self, command, path):
        with self.picking(path):
            self.menu("File", command)
        assert self.dialog is None, self.reads()

    @staticmethod
    def _action(menu, title):
        actions = {_words(action.text()): action for action in menu.actions()}
        assert title in actions, f"There is no '{title}' among {list(actions)}"
        return actions[title]
