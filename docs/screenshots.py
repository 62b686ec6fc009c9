"""Make the pictures of the user guide, by doing its job on generated data.

QT_QPA_PLATFORM=offscreen python -m docs.screenshots
"""

import tempfile
from pathlib import Path

import numpy as np
import xarray as xr

from tcgui.gui.app import launch
from tcgui.gui.theme import Appearance, theme
from tcgui.gui.worker import Worker
from tests.gui.lookalikes import occupancy
from tests.gui.user import User, keep_preferences_in, settle

IMAGES = Path(__file__).parent / "images"
MONDAY = 14


def write_parking(path):
    cars = occupancy(car_parks=20, days=42)
    labels = {
        "car park": [f"P{number + 1:02}" for number in range(cars.shape[0])],
        "day": np.datetime64("2024-09-02", "ns") + np.arange(cars.shape[1]) * np.timedelta64(1, "D"),
        "hour": 8 + np.arange(cars.shape[2]) / 2,
    }
    xr.DataArray(cars, labels, list(labels), "cars").to_netcdf(path, engine="h5netcdf")


def photograph(widget, name):
    settle()
    widget.grab().save(str(IMAGES / f"{name}.png"))


def main(folder):
    keep_preferences_in(folder)
    user = User(launch())
    theme().choose(Appearance.LIGHT)
    user.window.resize(1280, 760)
    write_parking(folder / "parking.nc")

    user.open(folder / "parking.nc")
    user.click("Declare 0 missing")
    photograph(user.window.tabs, "guide-pattern")

    user.complete()
    holes = np.isnan(user.document.observations.to_array()).all(axis=2)
    car_park, day = np.argwhere(holes[:, MONDAY : MONDAY + 7] & (holes.mean(axis=1, keepdims=True) < 0.3))[0]
    user.document.select((car_park, MONDAY + day, 8))
    photograph(user.window, "window")

    user.document.select((car_park, MONDAY, 0))
    user.click("Series")
    user.choose("Over", "day")
    photograph(user.window.tabs, "guide-series")
    user.tab("Validation")
    photograph(user.window.tabs, "guide-validation")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
    Worker.stop_all()
