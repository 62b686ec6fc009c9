"""A copy of unsaved work, offered back if the program did not close properly."""

from __future__ import annotations

import logging
import uuid
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QFileInfo, QLocale, QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from tcgui.gui.commands.opening import Opening
from tcgui.gui.document import Document
from tcgui.gui.errors import message_box
from tcgui.gui.opened import OpenDataset
from tcgui.gui.worker import Background
from tcgui.workflow.project import PROJECT_SUFFIX, saving

_DELAY_MS = 5_000


def _lock_of(copy: Path) -> QLockFile:
    """It is free once the process that took it has gone, however long that ran."""
    lock = QLockFile(f"{copy}.lock")
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, window: QWidget, document: Document, opening: Opening, folder: Path) -> None:
        super().__init__(window)
        self._window, self._document, self._opening = window, document, opening
        self._copy = folder / f"{uuid.uuid4().hex}{PROJECT_SUFFIX}"
        self._lock = _lock_of(self._copy)
        self._inherited: list[tuple[Path, QLockFile]] = []
        self._background = Background(self)
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._keep_copy)
        document.modified_changed.connect(self._schedule)

    def offer(self) -> None:
        for copy in sorted(self._copy.parent.glob(f"*{PROJECT_SUFFIX}")):
            if (lock := _lock_of(copy)).tryLock(0):
                self._offer(copy, lock)

    def discard(self) -> None:
        """Call when no worker can still be writing the copy."""
        self.timer.stop()
        self._copy.unlink(missing_ok=True)
        self._drop_inherited()
        self._lock.unlock()

    def _offer(self, copy: Path, lock: QLockFile) -> None:
        def recovered(added: list[OpenDataset]) -> None:
            # The old copy stays until a new one holds this work.
            self._inherited.append((copy, lock))
            self._document.mark_saved({each: replace(each.dataset) for each in added})

        made = QLocale().toString(QFileInfo(copy).lastModified(), QLocale.FormatType.ShortFormat)
        text = f"tcgui did not close properly, and kept a copy of your unsaved work as it was on {made}."
        box = message_box(self._window, QMessageBox.Icon.Question, "Recover work", text)
        recover = box.addButton("Recover", QMessageBox.ButtonRole.AcceptRole)
        recover.clicked.connect(lambda: self._opening.load(copy, recovered))
        box.addButton("Discard", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
            lambda: copy.unlink()
        )
        box.addButton("Ask next time", QMessageBox.ButtonRole.RejectRole)
        box.setDefaultButton(recover)
        box.open()

    def _schedule(self) -> None:
        # Restarting the timer would put the copy off for as long as the user keeps working.
        if not self.timer.isActive():
            self.timer.start()

    def _keep_copy(self) -> None:
        if self._background.busy:
            self.timer.start()
            return
        unsaved = [each.dataset for each in self._document.opened if each.unsaved]
        if not unsaved:
            self.discard()
            return
        copy = self._copy
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            _log_failure(error)
            return
        if self._lock.isLocked() or self._lock.tryLock(0):
            self._background.run(
                lambda: saving(unsaved, copy, overwrite=True), self._drop_inherited, _log_failure
            )

    def _drop_inherited(self, _: None = None) -> None:
        while self._inherited:
            copy, lock = self._inherited.pop()
            copy.unlink(missing_ok=True)
            lock.unlock()


def _log_failure(error: Exception) -> None:
    logging.getLogger(__name__).warning("No recovery copy was kept: %s", error)
