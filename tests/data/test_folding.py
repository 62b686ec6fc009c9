from dataclasses import replace

import numpy as np
import pytest

from tcgui.data.axis import Axis
from tcgui.data.clock import UTC_OFFSET
from tcgui.data.folding import calendars, fold
from tcgui.data.moving import taken, transposed
from tcgui.data.observations import Observations
from tcgui.data.unfolding import folded_cells, whole_modes
from tcgui.errors import AmbiguousInputError, InputError


def series(times, **details):
    """Two sensors, whose values count the cells."""
    axes = (Axis("sensor", 2, np.array(["a", "b"])), Axis("time", len(times), times, True, **details))
    return Observations.from_array(np.arange(2.0 * len(times)).reshape(2, -1), axes=axes)


def steps(start, count, step, unit):
    return np.datetime64(start, unit) + step * np.arange(count)


def test_days_start_at_midnight_and_the_padding_is_not_applicable():
    folded = fold(series(steps("2024-01-01T06", 7, 6, "h")), "time", "day").observations
    assert [axis.name for axis in folded.axes] == ["sensor", "day", "time of day"]
    assert folded.axes[2].texts.tolist() == ["00:00", "06:00", "12:00", "18:00"]
    np.testing.assert_array_equal(folded.to_array()[0], [[np.nan, 0, 1, 2], [3, 4, 5, 6]])
    assert folded.is_excluded(np.array([[0, 0, 0], [0, 0, 1]])).tolist() == [True, False]


def test_weeks_start_on_monday():
    folded = fold(series(steps("2024-01-03T12", 300, 1, "h")), "time", "week").observations
    assert folded.shape == (2, 3, 7, 24)
    assert (
        folded.describe(folded.indices[0])
        == "sensor a, week 2024-01-01, weekday Wednesday, time of day 12:00"
    )
    assert fold(series(steps("2024-01-03", 12, 1, "D")), 1, "week").observations.shape == (2, 2, 7)


def test_month_ends_fold_into_years_and_a_lost_month_is_a_hole():
    ends = np.array(["2023-11-30", "2023-12-31", "2024-02-29"], "M8[D]")
    folded = fold(series(ends), "time", "year").observations
    assert folded.axes[1].labels.tolist() == [2023, 2024]
    assert folded.indices[:3, 1:].tolist() == [[0, 10], [0, 11], [1, 1]]
    assert not folded.is_excluded(np.array([[0, 1, 0]]))[0]


@pytest.mark.parametrize("by", ["day", "week", 7])
def test_unfolding_finds_each_entry_again_after_other_edits(by):
    original = series(steps("2024-01-03T05", 400, 1, "h"))
    folded = fold(original, "time", by).observations
    edited = transposed(taken(folded, 1, np.array([2, 1])), range(folded.ndim)[::-1])
    time, sensor = modes = whole_modes(edited.axes)
    cells = np.column_stack([mode.indices_of(edited.indices) for mode in modes])
    times = np.searchsorted(original.axes[1].labels, time.axis.labels[cells[:, 0]])
    np.testing.assert_array_equal(original.at(np.column_stack([cells[:, 1], times])), edited.values)
    np.testing.assert_array_equal(folded_cells(modes, cells), edited.indices)
    assert time.axis.size * sensor.axis.size == len(edited)


def across_both_clock_changes():
    utc = np.arange(np.datetime64("2024-03-29T23:00"), np.datetime64("2024-10-28T23:00"), 15)
    summer = (utc >= np.datetime64("2024-03-31T01:00")) & (utc < np.datetime64("2024-10-27T01:00"))
    return series(utc, annotations={UTC_OFFSET: np.where(summer, "+02:00", "+01:00")})


def test_three_in_the_morning_stays_slot_12_across_clock_changes():
    original = across_both_clock_changes()
    folded = fold(original, "time", "day", "mean")
    array, days = folded.observations.to_array()[0], folded.observations.axes[1].texts.tolist()
    utc = original.axes[1].texts.tolist()
    assert array[days.index("2024-03-31"), 12] == utc.index("2024-03-31 01:00")
    assert array[days.index("2024-10-27"), 12] == utc.index("2024-10-27 02:00")
    assert array[days.index("2024-10-27"), 8] == utc.index("2024-10-27 00:30")
    assert folded.observations.excluded[0].sets[0].members.tolist() == [[1, slot] for slot in range(8, 12)]
    assert folded.notes == (
        "The clocks went forward: the slots from 2024-03-31 02:00 until 2024-03-31 03:00 are skipped.",
        "The clocks went back: the slots from 2024-10-27 02:00 until 2024-10-27 03:00 are repeated.",
    )


def test_the_repeated_hour_is_asked_about():
    with pytest.raises(AmbiguousInputError, match="2024-10-27 02:00") as error:
        fold(across_both_clock_changes(), "time", "day")
    assert error.value.option == "repeated"


def test_only_calendars_that_suit_are_offered():
    assert calendars(series(steps("2024-01-01", 50, 1, "h")).axes[1]) == ("day", "week")
    assert calendars(series(steps("2024-01-01", 50, 1, "D")).axes[1]) == ("week",)
    assert calendars(series(steps("2024-01", 50, 1, "M")).axes[1]) == ("year",)
    irregular = series(np.array(["2024-01-01T00:00:01", "2024-01-01T09:10:00", "2024-01-03"], "M8[s]"))
    assert calendars(irregular.axes[1]) == calendars(irregular.axes[0]) == ()
    with pytest.raises(InputError, match="regular grid"):
        fold(irregular, "time", "day")


def test_a_new_mode_does_not_take_the_name_of_another():
    original = series(steps("2024-01-01", 48, 1, "h"))
    original = replace(original, axes=(Axis("day", 2), original.axes[1]))
    assert fold(original, "time", "day").observations.axes[1].name == "time day"
