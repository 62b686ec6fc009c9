"""The help on statistics that several panels and views show."""

ERROR_HELP = "The root-mean-square error on held-out cells that chose nothing, in the units of the data."
RELATIVE_ERROR_HELP = (
    "The held-out error in standard deviations of the data: 0 is perfect, 1 is no better than a mean."
)
COVERAGE_HELP = "The share of the held-out cells that lay inside their 90% interval. Near 90% is right."
