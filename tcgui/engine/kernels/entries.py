"""Kernels that walk the observed entries. `stack` is the array of a `FactorStack`."""

from __future__ import annotations

from tcgui.data.cells import Floats, Indices, Integers
from tcgui.engine.kernels.compiling import INTEGER, kernel, reads, writes
from tcgui.engine.kernels.lanes import LANES, load, spread, spread_at, store, total

BATCH = 64
"""Design rows built at a time: few enough to stay in the fastest cache."""


@kernel(reads("int32", 2), reads("int64"), INTEGER, writes("int64"), writes("uint32"), writes("uint32", 2))
def sort_entries(
    indices: Indices, offsets: Integers, mode: int, places: Integers, order: Integers, others: Integers
) -> None:
    """A counting sort by `mode`. `places` holds each row's first place, and is used up."""
    for entry in range(len(indices)):
        row = indices[entry, mode]
        place = places[row]
        places[row] = place + 1
        order[place] = entry
        for column in range(others.shape[1]):
            other = column + (column >= mode)
            others[place, column] = indices[entry, other] + offsets[other]


@kernel(reads("float64", 2), reads("int32", 2), reads("int64"), reads("float64"), writes("float64"))
def predict_entries(stack: Floats, indices: Indices, offsets: Integers, kept: Floats, fitted: Floats) -> None:
    """`kept` is 1 in the columns that hold components, and 0 in the rest."""
    width = stack.shape[1]
    for entry in range(len(indices)):
        sums = spread(0.0)
        for column in range(0, width, LANES):
            product = load(kept, column)
            for mode in range(indices.shape[1]):
                product = product * load(stack, (indices[entry, mode] + offsets[mode]) * width + column)
            sums = sums + product
        fitted[entry] = total(sums)


@kernel(
    reads("float64", 2),
    INTEGER,
    reads("int64"),
    reads("uint32", 2),
    reads("float64"),
    reads("float64"),
    writes("float64", 2),
    writes("float64", 2),
)
def sum_equations(
    stack: Floats,
    rank: int,
    starts: Integers,
    others: Integers,
    values: Floats,
    root_weights: Floats,
    scratch: Floats,
    equations: Floats,
) -> None:
    """The packed equations of the rows whose entries begin at `starts`.

    `scratch` has the stack's width, and BATCH + width + 1 rows of zeros. `root_weights` may be empty.
    """
    width, modes = stack.shape[1], others.shape[1]
    last = width - LANES
    gram = BATCH * width
    scratch[BATCH + width, rank] = 1.0
    value_lane = load(scratch, gram + width * width + last)
    factor_lanes = spread(1.0) - value_lane
    for row in range(len(equations)):
        for position in range(gram, gram + width * width, LANES):
            store(scratch, position, spread(0.0))
        for first in range(starts[row], starts[row + 1], BATCH):
            count = min(BATCH, starts[row + 1] - first)
            for column in range(0, width, LANES):
                for slot in range(count):
                    entry = first + slot
                    product = load(stack, others[entry, 0] * width + column)
                    for other in range(1, modes):
                        product = product * load(stack, others[entry, other] * width + column)
                    if column == last:
                        product = product * (value_lane * spread_at(values, entry) + factor_lanes)
                    if len(root_weights):
                        product = product * spread_at(root_weights, entry)
                    store(scratch, slot * width + column, product)
            for top in range(0, rank + 1, 4):
                for column in range(0, top + 1, LANES):
                    tile = gram + top * width + column
                    a, b = load(scratch, tile), load(scratch, tile + width)
                    c, d = load(scratch, tile + 2 * width), load(scratch, tile + 3 * width)
                    for slot in range(count):
                        at = slot * width
                        design = load(scratch, at + column)
                        a = a + design * spread_at(scratch, at + top)
                        b = b + design * spread_at(scratch, at + top + 1)
                        c = c + design * spread_at(scratch, at + top + 2)
                        d = d + design * spread_at(scratch, at + top + 3)
                    store(scratch, tile, a)
                    store(scratch, tile + width, b)
                    store(scratch, tile + 2 * width, c)
                    store(scratch, tile + 3 * width, d)
        position = 0
        for line in range(rank + 1):
            for column in range(line + 1):
                equations[row, position] = scratch[BATCH + line, column]
                position += 1


@kernel(reads("float64", 2), reads("uint32"), reads("float64"), reads("uint32"), writes("float64", 2))
def scatter_rows(source: Floats, taken: Integers, values: Floats, given: Integers, target: Floats) -> None:
    """A sparse matrix times a dense one: target[given] += values * source[taken]."""
    width = source.shape[1]
    for entry in range(len(values)):
        value = spread_at(values, entry)
        for column in range(0, width, LANES):
            at = given[entry] * width + column
            store(target, at, load(target, at) + value * load(source, taken[entry] * width + column))
