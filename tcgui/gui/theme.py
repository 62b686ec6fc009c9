"""Light and dark colours, following the system unless the user picks one."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from tcgui.bundled import RESOURCES


@dataclass(frozen=True)
class Colours:
    """Each is `#rrggbb`."""

    dark: bool
    window: str
    """Behind panels and bars."""
    surface: str
    """Behind plots, lists and fields."""
    text: str
    muted: str
    border: str
    accent: str
    on_accent: str
    highlight: str
    """A faint accent, behind selected rows and notes."""
    warning: str
    error: str
    good: str


LIGHT = Colours(
    dark=False,
    window="#f3f4f6",
    surface="#ffffff",
    text="#1c2330",
    muted="#5d6675",
    border="#d3d7de",
    accent="#1f66d1",
    on_accent="#ffffff",
    highlight="#dfeafb",
    warning="#a35b00",
    error="#c22b2b",
    good="#1a7a45",
)
DARK = Colours(
    dark=True,
    window="#23262d",
    surface="#191b20",
    text="#e4e7ec",
    muted="#9ba3b1",
    border="#3b404b",
    accent="#63a1f7",
    on_accent="#0d1626",
    highlight="#263a58",
    warning="#efb04f",
    error="#f47c7c",
    good="#5fc98c",
)


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class Theme(QObject):
    changed = Signal()

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        self.appearance = Appearance.SYSTEM
        self.colours = self._wanted()
        application.setStyle("Fusion")
        self._apply()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._update)

    def choose(self, appearance: Appearance) -> None:
        self.appearance = appearance
        self._update()

    def _wanted(self) -> Colours:
        if self.appearance is Appearance.SYSTEM:
            return DARK if QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark else LIGHT
        return DARK if self.appearance is Appearance.DARK else LIGHT

    def _update(self) -> None:
        if (wanted := self._wanted()) is not self.colours:
            self.colours = wanted
            self._apply()
            self.changed.emit()

    def _apply(self) -> None:
        self._application.setPalette(_palette(self.colours))
        sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
        icons = (RESOURCES / "icons").as_posix()
        self._application.setStyleSheet(sheet.substitute(asdict(self.colours), icons=icons))


@cache
def theme() -> Theme:
    """The application's theme. The first call applies it."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return Theme(application)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (colours.surface, (role.Base, role.ToolTipBase)),
        (colours.window, (role.AlternateBase,)),
        (colours.text, texts),
        (colours.muted, (role.PlaceholderText,)),
        (colours.border, (role.Mid,)),
        (colours.accent, (role.Highlight, role.Accent, role.Link)),
        (colours.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(colours.muted)
    faded.setAlphaF(0.6)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette
