import threading

import pytest
from PySide6.QtWidgets import QWidget

from tcgui.gui.jobs import Jobs


@pytest.fixture
def jobs(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    yield Jobs(window)


@pytest.mark.parametrize(("writes", "at_once", "in_the_end"), [(False, [None], [None]), (True, [], [True])])
def test_cancel_waits_for_a_long_call_only_if_it_writes(jobs, settle, writes, at_once, in_the_end):
    release, outcomes = threading.Event(), []
    jobs.start("Long call", release.wait, outcomes.append, stopped=outcomes.append, writes=writes)
    jobs.cancel()
    seen = list(outcomes)
    release.set()
    settle()
    assert (seen, outcomes) == (at_once, in_the_end)
    assert not jobs.running
