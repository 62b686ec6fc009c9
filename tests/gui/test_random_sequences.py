"""Whatever the user does, in whatever order and however impatiently."""

import random

import numpy as np
import pytest

from tcgui.data.edits import DeclareMissing, DropIndices, RenameMode, ReorderModes
from tcgui.gui.panels.tabs import TABS
from tests.gui.user import pause, settle


class RandomUser:
    """Each file's values lie in a range of their own, which betrays a result on the wrong dataset."""

    def __init__(self, user, folder, seed):
        self.user, self.window, self.document = user, user.window, user.document
        self.folder, self.random = folder, random.Random(seed)
        rng = np.random.default_rng(seed)
        for level, shape in ((1, (6, 5, 4)), (100, (6, 5, 4)), (10_000, (7, 9))):
            values = level * rng.uniform(1, 2, shape)
            np.save(folder / f"{level}.npy", np.where(rng.random(shape) < 0.2, np.nan, values))

    def open(self):
        self.window.opening.open([self.random.choice(sorted(self.folder.glob("[!.]*.*")))])

    def edit(self):
        data = self.document.observations
        axis, names = self.random.choice(data.axes), [axis.name for axis in data.axes]
        edits = (
            DeclareMissing((float(self.random.choice(data.values)),)),
            DropIndices.of(axis, np.array([0])),
            RenameMode(axis.name, f"name {self.random.random():.3f}"),
            ReorderModes(tuple(names[::-1])),
        )
        self.document.request_edit(self.random.choice(edits))

    def fit(self):
        self.random.choice([self.window.form.automatic, *[self.window.form.manual] * 4]).click()
        self.window.commands["complete"].trigger()

    def command(self):
        self.window.commands[self.random.choice(("undo", "undo", "redo", "cancel_fit", "continue"))].trigger()

    def look(self):
        self.window.commands[self.random.choice(list(TABS))].trigger()
        self.document.select([self.random.randrange(size) for size in self.document.observations.shape])
        if findings := self.window.findings.findings:
            self.random.choice([self.document.show_place, id])(self.random.choice(findings).place)

    def switch(self):
        self.window.data.datasets.setCurrentRow(self.random.randrange(len(self.document.opened)))

    def save(self):
        with self.user.picking(self.folder / "work.tcgui"):
            self.window.commands["save"].trigger()

    def close(self):
        self.window.commands["close"].trigger()

    def step(self):
        steps = (self.open, self.edit, self.fit, self.command, self.look, self.switch, self.save, self.close)
        (self.random.choices(steps, (1, 3, 4, 3, 5, 2, 1, 1))[0] if self.document.current else self.open)()
        self.random.choice((lambda: pause(0), lambda: pause(20), settle))()
        self.answer()

    def answer(self):
        while (box := self.user.dialog) is not None:
            assert not box.detailedText()
            next((each for each in box.buttons() if "Discard" in each.text()), box.buttons()[0]).click()

    def check(self):
        for opened in self.document.opened:
            level = int(opened.dataset.name.removesuffix(".npy"))
            results = [run.result for run in opened.dataset.runs]
            results += [self.document.result] if opened is self.document.current else []
            for data in (opened.observations, *(each.observations for each in results if each is not None)):
                assert level <= data.values.min() <= data.values.max() <= 2 * level
            np.testing.assert_array_equal(opened.observations.to_array(), opened.dataset.edited().to_array())
            for run in opened.dataset.runs:
                if not opened.dataset.is_stale(run):
                    np.testing.assert_array_equal(run.result.observations.values, opened.observations.values)
        assert self.window.model.runs.topLevelItemCount() == len(self.document.runs)


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_crashes_leaks_or_mixes_datasets(user, tmp_path, seed):
    anyone = RandomUser(user, tmp_path, seed)
    for _ in range(50):
        anyone.step()
        anyone.check()
    settle()
    anyone.answer()
    anyone.check()
    assert not user.window.jobs.running
    assert not user.window.fitting.busy
