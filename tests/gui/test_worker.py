import threading

from PySide6.QtCore import QObject

from tcgui.errors import InputError
from tcgui.gui.worker import Background, Worker
from tcgui.progress import Progress


def test_a_burst_of_progress_is_thinned_to_the_latest_of_each_kind(settle):
    def work():
        yield Progress("provisional", detail="result")
        for number in range(1000):
            yield Progress("sweep", detail=number)
        return threading.current_thread()

    worker, seen = Worker(work), []
    worker.progressed.connect(lambda job, progress: seen.append((job, progress.detail)))
    worker.succeeded.connect(lambda job, value: seen.append((job, value)))
    worker.launch()
    settle()
    jobs, details = zip(*seen, strict=True)
    assert set(jobs) == {worker}
    assert (details[0], details[-2]) == ("result", 999)
    assert len(details) < 100
    assert details[-1] is not threading.main_thread()


def test_cancel_closes_the_task(qtbot):
    closed = threading.Event()

    def work():
        try:
            while True:
                yield Progress("again")
        finally:
            closed.set()

    worker = Worker(work)
    with qtbot.waitSignal(worker.progressed):
        worker.launch()
    with qtbot.waitSignal(worker.cancelled):
        worker.cancel()
    assert closed.is_set()


def test_background_delivers_only_the_latest_answer(settle):
    owner, answers = QObject(), []
    background = Background(owner)
    for number in range(5):
        background.run(lambda number=number: number, answers.append)
    settle()
    assert answers == [4]
    assert not background.busy


def test_background_hands_over_an_error(settle):
    def work():
        raise InputError("No good.")

    owner, errors = QObject(), []
    Background(owner).run(work, print, errors.append)
    settle()
    assert [str(error) for error in errors] == ["No good."]


def test_background_is_silent_once_its_owner_is_gone(settle):
    owner, answers = QObject(), []
    Background(owner).run(lambda: 1, answers.append)
    del owner
    settle()
    assert answers == []
