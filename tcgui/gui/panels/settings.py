"""The settings of the next completion. Only Automatic or Manual shows at first."""

from __future__ import annotations

from typing import cast

from msgspec import structs
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QSpinBox, QWidget

from tcgui.completion.settings import Mode, Settings, Warp
from tcgui.errors import InputError
from tcgui.gui.document import Document
from tcgui.gui.fields import Fold, NumberField, Ticks, scrolling_fields, whole_number
from tcgui.gui.opened import OpenDataset
from tcgui.gui.widgets import Form, choice, column, explain, frame, label, row
from tcgui.limits import MAX_RANK

_FIRST_RANK = 3
_LARGEST_INT = 2**31 - 1
_TRANSFORMS = (("Default", None), ("None", "none"), ("Square root", "sqrt"), ("Logarithm", "log"))


class SettingsForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: OpenDataset | None = None
        self.automatic = explain(
            QRadioButton("Automatic"),
            "Automatic",
            "Choose the rank, ridge and transform on held-out cells, then refine the fills.",
        )
        self.manual = explain(
            QRadioButton("Manual"), "Manual", "Fit the plain CP model of a rank you choose."
        )
        manual_fields, rare_fields = frame(self._manual_form()), scrolling_fields(self._rare_form())
        self.more = explain(
            Fold("More settings", rare_fields), "More settings", "Settings that are rarely needed."
        )
        rare_fields.setMinimumHeight(4 * self.fontMetrics().height())
        self._remote = label(role="muted")
        layout = column(row(self.automatic, self.manual), manual_fields, self.more, rare_fields, self._remote)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        for field in self.findChildren(QSpinBox):
            # Its own size hint makes room for the largest number, which would widen the panel.
            field.setMinimumWidth(60)

        manual_fields.hide()
        self.manual.toggled.connect(manual_fields.setVisible)
        for signal in (
            *(field.textChanged for field in rare_fields.findChildren(NumberField)),
            *(field.changed for field in (self.nonnegative, self.smooth, self.scaled)),
            *(field.valueChanged for field in (self.starts, self.max_sweeps, self.seed)),
            self.transform.currentIndexChanged,
            self.robust.toggled,
        ):
            signal.connect(self._count_changes)
        self.rank.valueChanged.connect(self._follow_rank)
        self.scheduler.textChanged.connect(self._follow_scheduler)
        self._follow_scheduler()
        document.observations_changed.connect(self._follow_data)
        self.show_settings(Settings())
        self._follow_data()

    def _manual_form(self) -> Form:
        form = Form()
        self.rank = form.add(
            "Rank",
            whole_number(1, MAX_RANK, _FIRST_RANK),
            "The number of components. More follow the data more closely, and need more observations.",
        )
        self.last_rank = form.add(
            "Up to rank",
            whole_number(_FIRST_RANK, MAX_RANK, _FIRST_RANK),
            "Fit every rank up to this one in one go, to compare them.",
        )
        self.last_rank.setSpecialValueText("this rank only")
        self.ridge = form.add(
            "Ridge",
            NumberField(blank="by validation"),
            "The penalty λ on the size of the factors. Left blank, it is chosen on held-out cells.",
        )
        return form

    def _rare_form(self) -> Form:
        form = Form()
        form.setContentsMargins(0, 0, 2, 0)
        form.setVerticalSpacing(4)
        self.nonnegative = form.add(
            "Non-negative",
            Ticks("No mode", "All modes"),
            "Modes whose factors may not be negative, as for spectra and concentrations.",
        )
        self.smooth = form.add(
            "Smooth",
            Ticks("No mode", "All modes"),
            "Modes whose neighbouring indices should have similar factors. This can bridge an empty slice.",
        )
        self.smoothness = form.add(
            "Smoothness",
            NumberField(),
            "The strength of that smoothness, relative to the weight of a typical slice's data.",
        )
        self.transform = form.add(
            "Transform",
            choice(_TRANSFORMS),
            "Fit square roots or logarithms, so that large values do not swamp small ones. "
            "By default Automatic chooses, and Manual uses none.",
        )
        self.scaled = form.add(
            "Scale slices",
            Ticks("Default", "All modes"),
            "Modes whose slices are each brought to one size, as when they are in different units. "
            "By default Automatic chooses, and Manual scales none.",
        )
        limit = "No fill or bound will lie {} this value."
        self.minimum = form.add("Minimum", NumberField(blank="no limit"), limit.format("below"))
        self.maximum = form.add("Maximum", NumberField(blank="no limit"), limit.format("above"))
        self.robust = form.add(
            "Resist outliers", QCheckBox(), "Give less weight to observations far from the model."
        )
        self.starts = form.add(
            "Starts", whole_number(1, 1000, 1), "How many starting points to fit from. The best fit is kept."
        )
        self.tolerance = form.add(
            "Tolerance", NumberField(), "Stop when a sweep lowers the objective by less than this share."
        )
        self.max_sweeps = form.add(
            "Sweep limit", whole_number(1, 10**7, 1), "Stop after this many sweeps, converged or not."
        )
        self.seed = form.add(
            "Seed", whole_number(0, _LARGEST_INT, 0), "The same seed gives the same result on the same data."
        )
        self.scheduler = form.add(
            "Dask scheduler",
            QLineEdit(str(QSettings().value("scheduler", "")), placeholderText="this computer"),
            "An address such as tcp://host:8786. The data are sent there, and the fits run on its workers.",
        )
        return form

    @property
    def scheduler_address(self) -> str | None:
        return self.scheduler.text().strip() or None

    def settings(self) -> Settings:
        if self.automatic.isChecked():
            return self._rare_settings()
        return structs.replace(self._rare_settings(), rank=self.rank.value(), ridge=self.ridge.number())

    def every_settings(self) -> list[Settings]:
        """One for each rank of the range."""
        first = self.settings()
        if first.rank is None:
            return [first]
        return [structs.replace(first, rank=rank) for rank in range(first.rank, self.last_rank.value() + 1)]

    def _rare_settings(self) -> Settings:
        signs = self.nonnegative
        return Settings(
            nonnegative=bool(signs.ticked) and (signs.ticked == signs.names or signs.ticked),
            smooth=self.smooth.ticked,
            smoothness=self.smoothness.required(),
            transform=cast("Warp | None", self.transform.value),
            scale_modes=self.scaled.ticked or None,
            minimum=self.minimum.number(),
            maximum=self.maximum.number(),
            robust=self.robust.isChecked(),
            starts=self.starts.value(),
            tolerance=self.tolerance.required(),
            max_sweeps=self.max_sweeps.value(),
            seed=self.seed.value(),
        )

    def show_settings(self, settings: Settings) -> None:
        (self.automatic if settings.automatic else self.manual).setChecked(True)
        self.rank.setValue(settings.rank or self.rank.value())
        self.last_rank.setValue(self.rank.value())
        signs = settings.nonnegative
        self._tick(self.nonnegative, self.nonnegative.names if signs is True else signs or ())
        self._tick(self.smooth, settings.smooth)
        self._tick(self.scaled, settings.scale_modes or ())
        self.transform.choose(settings.transform)
        self.robust.setChecked(settings.robust)
        for name in ("ridge", "smoothness", "minimum", "maximum", "tolerance"):
            getattr(self, name).show_number(getattr(settings, name))
        for name in ("starts", "max_sweeps", "seed"):
            getattr(self, name).setValue(min(getattr(settings, name), _LARGEST_INT))

    @staticmethod
    def _tick(field: Ticks, modes: tuple[Mode, ...]) -> None:
        count = len(field.names)
        field.tick([name for at, name in enumerate(field.names) if {name, at, at - count} & set(modes)])

    def _follow_rank(self, rank: int) -> None:
        single = self.last_rank.value() == self.last_rank.minimum()
        self.last_rank.setMinimum(rank)
        if single:
            self.last_rank.setValue(rank)

    def _follow_scheduler(self) -> None:
        """The address is kept between sittings, so it stays on view: the data leave this computer."""
        address = self.scheduler_address
        QSettings().setValue("scheduler", address or "")
        self._remote.setText(f"Fits run on {address}")
        self._remote.setVisible(address is not None)

    def _follow_data(self) -> None:
        current = self._document.current
        names = [] if current is None else [axis.name for axis in current.observations.axes]
        for field in (self.nonnegative, self.smooth, self.scaled):
            # A renamed mode keeps its tick, and so does every mode once all are ticked.
            renamed = len(names) == len(field.names) and set(names) != set(field.names)
            now = dict(zip(field.names, names if renamed else field.names, strict=True))
            ticked = names if field.ticked and field.ticked == field.names else [now[n] for n in field.ticked]
            field.offer(names)
            field.tick(ticked)
        if current is not None and current is not self._shown:
            self.show_settings(current.dataset.recipe.settings)
        self._shown = current
        self.setEnabled(current is not None)

    def _count_changes(self) -> None:
        """A folded setting still acts, so the heading says when one is set."""
        try:
            pairs = zip(structs.astuple(self._rare_settings()), structs.astuple(Settings()), strict=True)
            count = sum(value != default for value, default in pairs)
            note = f" ({count} set)" if count else ""
        except InputError:
            note = " (one is not valid)"
        self.more.setText(f"More settings{note}")
