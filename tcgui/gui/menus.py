"""The menu bar, from the table of actions and the few lists that change."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QDockWidget, QMenu

from tcgui.gui.actions import MENUS, SEPARATOR
from tcgui.gui.files import recent_files
from tcgui.gui.theme import Appearance, theme
from tcgui.gui.widgets import without_mnemonic
from tcgui.workflow.samples import SAMPLES

if TYPE_CHECKING:
    from tcgui.gui.window import Window


def build_menus(window: Window) -> None:
    lists = {"recent": _recent, "samples": _samples, "panels": _panels, "appearance": _appearance}
    for title, names in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for name in names.split():
            if name == SEPARATOR:
                menu.addSeparator()
            elif name in lists:
                menu.addMenu(lists[name](window))
            else:
                menu.addAction(window.commands[name])


def _recent(window: Window) -> QMenu:
    menu = QMenu("&Recent files", window)

    def fill() -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(without_mnemonic(str(path)), partial(window.opening.open, [path]))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu


def _samples(window: Window) -> QMenu:
    menu = QMenu("Sa&mples", window)
    for sample in SAMPLES:
        menu.addAction(sample.title, partial(window.opening.open_sample, sample))
    menu.addAction(window.commands["plant"])
    return menu


def _panels(window: Window) -> QMenu:
    menu = QMenu("&Panels", window)
    menu.addActions([dock.toggleViewAction() for dock in window.findChildren(QDockWidget)])
    return menu


def _appearance(window: Window) -> QMenu:
    menu, group = QMenu("&Appearance", window), QActionGroup(window)

    def choose(appearance: Appearance) -> None:
        QSettings().setValue("appearance", appearance.value)
        theme().choose(appearance)

    for appearance, title in zip(Appearance, ("Follow the &system", "&Light", "&Dark"), strict=True):
        action = group.addAction(menu.addAction(title, partial(choose, appearance)))
        action.setCheckable(True)
        action.setChecked(appearance is theme().appearance)
    return menu
