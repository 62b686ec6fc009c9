"""Generated files with the layout and the quirks of three kinds of real one."""

import numpy as np
import pandas as pd
from scipy.io import savemat

LOST_DAYS = (9, 10)
WORST_CAR_PARK = 4
OUTLYING_SAMPLE = 7


def occupancy(car_parks=12, days=28, times=18):
    """Cars in each car park by day and half-hour, with 0 for every reading that was lost."""
    rng = np.random.default_rng(1)
    clock, weekend = np.linspace(0, 1, times), np.arange(days) % 7 >= 5
    profiles = np.exp(-(((clock[:, None] - (0.35, 0.6, 0.9)) / (0.35, 0.25, 0.3)) ** 2))
    weeks = np.where(weekend[:, None], (0.15, 1.2, 1.0), (1.0, 0.5, 0.4)) * rng.normal(1, 0.1, (days, 3))
    sizes = rng.uniform(0.2, 1, (car_parks, 3)) * rng.uniform(200, 900, (car_parks, 1))
    cars = (30 + np.einsum("ir,jr,kr->ijk", sizes, weeks, profiles)) * rng.normal(
        1, 0.04, (car_parks, days, times)
    )
    cars[rng.random(cars.shape) < 0.02] = 0
    cars[rng.random((car_parks, days)) < 0.07] = 0
    cars[:, LOST_DAYS] = 0
    cars[WORST_CAR_PARK, days // 3 :] = 0
    return cars.round().astype(np.uint16)


def traffic(folder):
    savemat(folder / "parking.mat", {"tensor": occupancy()})
    return folder / "parking.mat"


def fluorescence(folder):
    """Three fluorophores, a ridge of scatter, an odd sample, and the wavelengths beside the data."""
    rng = np.random.default_rng(2)
    emission, excitation = np.arange(320.0, 460, 5), np.array([230, 240, 255, 290, 305, 325, 340], np.uint16)
    emitted = np.exp(-(((emission[:, None] - (350, 385, 430)) / 22) ** 2))
    excited = np.exp(-(((excitation[:, None] - (240.0, 290, 335)) / 35) ** 2))
    light = np.einsum("ir,jr,kr->ijk", rng.uniform(20, 100, (20, 3)), emitted, excited)
    light += rng.uniform(0, 1, light.shape)
    light[OUTLYING_SAMPLE] += rng.uniform(0, 150, light.shape[1:])
    shift = emission[:, None] - excitation
    light[:, (shift >= 10) & (shift <= 25)] += 300
    light[:, shift < 10] = np.nan
    savemat(folder / "spectra.mat", {"X": light, "ExAx": excitation, "EmAx": emission})
    return folder / "spectra.mat"


def panel(folder):
    """Countries from fifty thousand to a billion people; some report only now and then."""
    rng = np.random.default_rng(3)
    rows = []
    for number, people in enumerate(np.geomspace(5e4, 1e9, 24)):
        growth, life, income = rng.uniform(0.005, 0.025), rng.uniform(40, 65), rng.lognormal(7.5, 0.8)
        step = 12 if number == 5 else 1 if number % 3 else 3
        rows += [
            (
                f"Country {chr(65 + number)}",
                ("North", "South")[number % 2],
                1980 + year,
                round(life + 0.35 * year + rng.normal(0, 0.2), 2),
                round(people * np.exp(growth * year + rng.normal(0, 0.003))),
                round(income * np.exp(0.02 * year + rng.normal(0, 0.02)), 1),
            )
            for year in range(0, 25, step)
        ]
    table = pd.DataFrame(rows, columns=["country", "continent", "year", "lifeExp", "pop", "gdpPercap"])
    table.to_csv(folder / "countries.tsv", sep="\t", index=False)
    return folder / "countries.tsv"
