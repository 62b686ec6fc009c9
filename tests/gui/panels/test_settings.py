from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from tcgui.completion.settings import Settings
from tcgui.data.edits import RenameMode
from tests.gui.user import settle


def test_every_setting_comes_back_as_it_was_shown(user, holey_file):
    user.open(holey_file[0])
    form = user.window.form
    assert form.settings() == Settings()
    chosen = Settings(
        rank=4, ridge=1e-9, nonnegative=("mode 1",), seed=7, starts=2, tolerance=0.0, max_sweeps=9,
        transform="log", scale_modes=("mode 2",), minimum=-1.5, maximum=1e12, smooth=("mode 0",),
        smoothness=2.5, robust=True,
    )  # fmt: skip
    form.show_settings(chosen)
    assert form.settings() == chosen
    assert form.more.text() == "More settings (12 set)"


def test_a_renamed_mode_keeps_its_tick(user, holey_file):
    user.open(holey_file[0])
    user.click("More settings")
    user.drop_down("Non-negative", "mode 1")
    user.document.request_edit(RenameMode("mode 1", "emission"))
    settle()
    assert user.window.form.settings().nonnegative == ("emission",)


def test_scrolling_over_a_setting_scrolls_and_leaves_it_alone(user, holey_file):
    user.open(holey_file[0])
    user.click("More settings")
    form = user.window.form
    over = form.transform.mapTo(user.window, form.transform.rect().center())
    QTest.wheelEvent(user.window.windowHandle(), QPointF(over), QPoint(0, -120))
    settle()
    assert form.settings() == Settings()
    assert form.findChild(QScrollArea).verticalScrollBar().value() > 0
