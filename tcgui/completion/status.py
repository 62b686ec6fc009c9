"""The verdict on a cell, and the reason for it. The numbers are stored in files."""

from __future__ import annotations

from enum import IntEnum

import numpy as np


class Status(IntEnum):
    OBSERVED = 0
    SUPPORTED = 1
    WEAK = 2
    UNDETERMINED = 3
    EXCLUDED = 4


STATUS_NAMES = {status: status.name.lower() for status in Status} | {Status.EXCLUDED: "not applicable"}
"""As people read them. Files hold the plain names."""


class Reason(IntEnum):
    MEASURED = 0
    SUPPORTED = 1
    NOT_APPLICABLE = 2
    EMPTY_SLICE = 3
    NOT_FIXED = 4
    UNTESTED_SERIES = 5
    BRIDGED = 6
    NOT_FIXED_AT_RANK = 7
    SIGN_UNKNOWN = 8
    NOT_CHECKED = 9
    SINGULAR_ROW = 10
    STARTS_DISAGREE = 11
    TOO_DEEP = 12
    WIDE_INTERVAL = 13
    FAR_OUT = 14
    THIN_SLICE = 15

    @property
    def status(self) -> Status:
        return _MEANINGS[self][0]

    @property
    def explanation(self) -> str:
        return _MEANINGS[self][1]


_MEANINGS = {
    Reason.MEASURED: (Status.OBSERVED, "Measured."),
    Reason.SUPPORTED: (Status.SUPPORTED, "The observations fix this cell."),
    Reason.NOT_APPLICABLE: (Status.EXCLUDED, "Marked not applicable: neither fitted nor filled."),
    Reason.EMPTY_SLICE: (Status.UNDETERMINED, "It lies in a slice with no observations."),
    Reason.NOT_FIXED: (Status.UNDETERMINED, "Any value here would fit the observations equally well."),
    Reason.UNTESTED_SERIES: (
        Status.UNDETERMINED,
        "Its whole series was never measured, and there are too few like it to test a fill on.",
    ),
    Reason.BRIDGED: (Status.WEAK, "Only the declared smoothness connects it to the observations."),
    Reason.NOT_FIXED_AT_RANK: (Status.WEAK, "The observations fix it at rank one, but not at this rank."),
    Reason.SIGN_UNKNOWN: (Status.WEAK, "The observations fix its size but not its sign."),
    Reason.NOT_CHECKED: (Status.WEAK, "The test of whether the observations fix it did not finish."),
    Reason.SINGULAR_ROW: (Status.WEAK, "It rests on a factor row that the observations do not pin down."),
    Reason.STARTS_DISAGREE: (Status.WEAK, "Equally good fits differ here by more than the interval."),
    Reason.TOO_DEEP: (Status.WEAK, "It lies deeper in a hole than any cell that was tested."),
    Reason.WIDE_INTERVAL: (Status.WEAK, "Its interval is wider than the usual range of the observations."),
    Reason.FAR_OUT: (Status.WEAK, "It lies far outside the range of the observations, or of its series."),
    Reason.THIN_SLICE: (Status.WEAK, "It lies in a slice with very few observations."),
}

STATUS_OF_REASON = np.array([reason.status for reason in Reason], np.uint8)
