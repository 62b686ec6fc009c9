"""What each colour means, in the window and in the report."""

MISSING = "#c2c2c2"
NOT_APPLICABLE = "#57514b"
OBSERVED = "#2b5d9b"
SERIES = ("#0f7fc4", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8a6fd1", "#a39a1c")
"""After Okabe and Ito, with their black and yellow replaced to show on light and dark alike."""

STATUS_COLOURS = (OBSERVED, "#56c2a0", "#f0a830", MISSING, NOT_APPLICABLE)
"""By `Status`. An undetermined cell stays missing, and looks it."""
