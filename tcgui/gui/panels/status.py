"""The status bar: what is running, how far it has got, and Cancel."""

from __future__ import annotations

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from tcgui.gui.jobs import Jobs
from tcgui.gui.widgets import button, explain, frame, label, row

_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self._news = ""
        self.message = label(wrap=False)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.message.setIndent(6)
        self._bar = explain(QProgressBar(textVisible=False), "Progress", "How far the job has got.")
        self._bar.setMaximumWidth(200)
        self.cancel = explain(
            button("Cancel", jobs.cancel, "link"), "Cancel", "Stop this job. Nothing is lost."
        )
        self._controls = frame(row(self._bar, self.cancel))
        self.addWidget(self.message, 1)
        self.addPermanentWidget(self._controls)
        self.setMinimumHeight(self.fontMetrics().height() + 12)
        jobs.changed.connect(self._show)
        jobs.progressed.connect(self._show)
        jobs.announced.connect(self._announce)
        self._show()

    def _announce(self, news: str) -> None:
        self._news = news
        self._show()

    def _show(self) -> None:
        job = self._jobs.latest
        self._controls.setVisible(job is not None)
        if job is None:
            self.message.setText(self._news)
            return
        self._news = self._news if job.progress is None else ""
        step = "cancelling…" if job.cancelling else job.progress and job.progress.message
        others = len(self._jobs.running) - 1
        self.message.setText(
            (f"{job.title} — {step}" if step and step != job.title else f"{job.title}…")
            + (f" (and {others} more)" if others else "")
        )
        fraction = None if job.progress is None else job.progress.fraction
        self._bar.setMaximum(0 if fraction is None else _STEPS)
        self._bar.setValue(round(_STEPS * (fraction or 0)))
        self.cancel.setEnabled(not job.cancelling)
