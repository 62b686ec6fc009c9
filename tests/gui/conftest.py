import gc

import h5py
import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from tcgui.data.observations import Observations
from tcgui.gui.document import Document
from tcgui.gui.theme import Appearance, theme
from tcgui.gui.worker import Worker
from tcgui.progress import finish
from tests.gui import user as driving


@pytest.fixture(scope="session", autouse=True)
def _collect_on_the_gui_thread():
    """Python's cycle collector could destroy a widget on a worker, so it runs between tests instead."""
    gc.disable()
    yield
    gc.enable()


@pytest.fixture(autouse=True)
def _no_leaks(qapp, tmp_path):
    """Gives each test the light theme and its own preferences, and fails one that leaks."""
    QCoreApplication.setOrganizationName("tcgui-tests")
    driving.keep_preferences_in(tmp_path / "preferences")
    theme().choose(Appearance.LIGHT)
    yield
    workers = list(Worker.active)
    # A calculation still under way is normal. One that ignores Cancel is a leak.
    for worker in workers:
        worker.cancel()
    stuck = [worker for worker in workers if not worker.wait(60_000)]
    Worker.stop_all()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    windows = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    for window in windows:
        window.hide()
    assert not stuck, "A thread outlived its test."
    assert not windows, f"Windows left open: {windows}"


@pytest.fixture
def settle(qtbot):
    """Call it to wait until every background job, and any that it starts, has delivered."""
    return driving.settle


@pytest.fixture
def user(qtbot):
    """Someone at the real window. Closing it must leave no thread, widget or timer, and no unread fault."""
    from tcgui.gui.window import Window

    before = set(QApplication.topLevelWidgets())
    window = Window()
    window.resize(1280, 720)
    window.show()
    user = driving.User(window)
    yield user
    unread = user.message
    while user.dialog is not None:
        user.dialog.reject()
    if not window.close():
        for answer in ("Quit anyway", "Discard"):
            for button in user.dialog.buttons() if user.dialog else ():
                if answer in button.text():
                    button.click()
    closed, working = not window.isVisible(), set(Worker.active)
    window.deleteLater()
    driving.pause(0)
    left = set(QApplication.topLevelWidgets()) - before
    assert unread is None
    assert closed
    assert not working, "A thread outlived the window."
    assert not left, f"Widgets outlived the window: {left}"
    assert not [timer for timer in QApplication.instance().findChildren(QTimer) if timer.isActive()]


@pytest.fixture
def holey_file(tmp_path):
    """A rank-2 tensor in HDF5 with a quarter of its cells and all of one slice missing, and its values."""
    rng = np.random.default_rng(0)
    values = np.einsum("ir,jr,kr->ijk", *(rng.uniform(0.5, 2, (size, 2)) for size in (9, 8, 7)))
    values += rng.normal(0, 0.01, values.shape)
    values[rng.random(values.shape) < 0.25] = values[3] = np.nan
    with h5py.File(tmp_path / "holey.h5", "w") as file:
        file["y"] = values
    return tmp_path / "holey.h5", values


@pytest.fixture
def document(qapp):
    return Document()


@pytest.fixture
def add_data(document):
    """`add_data(array_or_observations, *settings)` opens it in `document`, with a run for each setting."""
    from tcgui.diagnostics.pattern.report import inspecting
    from tcgui.files.source import Source
    from tcgui.workflow.dataset import Dataset
    from tcgui.workflow.pipeline import running
    from tcgui.workflow.recipe import Recipe

    def add_data(data, *settings, name="test"):
        observations = data if isinstance(data, Observations) else Observations.from_array(data)
        opened = document.add(Dataset(name, Source(observations), Recipe()), observations)
        document.set_report(opened, finish(inspecting(observations)))
        for each in settings:
            document.set_runs(opened, (*opened.dataset.runs, finish(running(opened.dataset, each))))
        return opened

    return add_data


@pytest.fixture
def pixels():
    """`pixels(widget)` is what it draws, as a (height, width, 3) array of red, green and blue."""

    def pixels(widget):
        image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]

    return pixels
