"""Kernels that walk the observed entries. `stack` is the array of a `FactorStack`."""

from __future__ import annotations

from tcgui.data.cells import Floats, Indices, Integers
from tcgui.engine.kernels.compiling import INTEGER, kernel, reads, writes
from tcgui.engine.kernels.lanes import (
    LANES,
    element_at,
    load,
    prefetch,
    spread,
    spread_at,
    store,
    store_first,
    total,
)

BATCH = 64
"""Design rows built at a time: few enough to stay in the fastest cache."""
_CACHE_LINE = 8


@kernel(
    reads("int32", 2),
    INTEGER,
    reads("int64"),
    INTEGER,
    writes("int64"),
    writes("uint32"),
    writes("uint32", 2),
)
def sort_entries(
    indices: Indices,
    first: int,
    offsets: Integers,
    mode: int,
    places: Integers,
    order: Integers,
    others: Integers,
) -> None:
    """A counting sort by `mode`, of entries numbered from `first`. `places` holds each row's next place."""
    for entry in range(len(indices)):
        row = indices[entry, mode]
        place = places[row]
        places[row] = place + 1
        order[place] = first + entry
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
    reads("uint32", 2),
    INTEGER,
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
    tiles: Integers,
    ahead: int,
    scratch: Floats,
    equations: Floats,
) -> None:
    """The packed equations of the rows whose entries begin at `starts`. `root_weights` may be empty.

    `scratch` has the stack's width, and BATCH + width + 1 rows of zeros. A tile is four lines of one vector
    of [Z y]ᵀ[Z y]. A row of `tiles` places two, since with one the processor would wait for its sums.
    Factor rows are fetched `ahead` entries early, unless that is 0.
    """
    width, modes = stack.shape[1], others.shape[1]
    last = width - LANES
    gram = BATCH * width
    scratch[BATCH + width, rank] = 1.0
    value_lane = load(scratch, gram + width * width + last)
    factor_lanes = spread(1.0) - value_lane
    for row in range(len(equations)):
        for first in range(starts[row], starts[row + 1], BATCH):
            count = min(BATCH, starts[row + 1] - first)
            for slot in range(count):
                at, entry = slot * width, first + slot
                if 0 < ahead < len(values) - entry:
                    for other in range((entry + ahead) * modes, (entry + ahead + 1) * modes):
                        for column in range(0, width, _CACHE_LINE):
                            prefetch(stack, element_at(others, other) * width + column)
                one, two = (
                    element_at(others, entry * modes) * width,
                    element_at(others, entry * modes + (modes > 1)) * width,
                )
                for column in range(0, width, LANES):
                    product = load(stack, one + column)
                    if modes > 1:
                        product = product * load(stack, two + column)
                    store(scratch, at + column, product)
                store(scratch, at + last, product * (value_lane * spread_at(values, entry) + factor_lanes))
            for other in range(2, modes):
                for slot in range(count):
                    at, one = slot * width, element_at(others, (first + slot) * modes + other) * width
                    for column in range(0, width, LANES):
                        store(scratch, at + column, load(scratch, at + column) * load(stack, one + column))
            for slot in range(count if len(root_weights) else 0):
                for at in range(slot * width, (slot + 1) * width, LANES):
                    store(scratch, at, load(scratch, at) * spread_at(root_weights, first + slot))
            for pair in range(0, tiles.size, 4):
                top, left = element_at(tiles, pair), element_at(tiles, pair + 1)
                next_top, next_left = element_at(tiles, pair + 2), element_at(tiles, pair + 3)
                one, two = gram + top * width + left, gram + next_top * width + next_left
                a, b = load(scratch, one), load(scratch, one + width)
                c, d = load(scratch, one + 2 * width), load(scratch, one + 3 * width)
                e, f = load(scratch, two), load(scratch, two + width)
                g, h = load(scratch, two + 2 * width), load(scratch, two + 3 * width)
                for slot in range(count):
                    at = slot * width
                    design = load(scratch, at + left)
                    a = a + design * spread_at(scratch, at + top)
                    b = b + design * spread_at(scratch, at + top + 1)
                    c = c + design * spread_at(scratch, at + top + 2)
                    d = d + design * spread_at(scratch, at + top + 3)
                    design = load(scratch, at + next_left)
                    e = e + design * spread_at(scratch, at + next_top)
                    f = f + design * spread_at(scratch, at + next_top + 1)
                    g = g + design * spread_at(scratch, at + next_top + 2)
                    h = h + design * spread_at(scratch, at + next_top + 3)
                store(scratch, one, a)
                store(scratch, one + width, b)
                store(scratch, one + 2 * width, c)
                store(scratch, one + 3 * width, d)
                store(scratch, two, e)
                store(scratch, two + width, f)
                store(scratch, two + 2 * width, g)
                store(scratch, two + 3 * width, h)
        position = row * equations.shape[1]
        for line in range(rank + 1):
            for column in range(0, line + 1, LANES):
                at = gram + line * width + column
                store_first(equations, position + column, load(scratch, at), line + 1 - column)
                store(scratch, at, spread(0.0))
            position += line + 1


@kernel(reads("float64", 2), reads("uint32"), reads("float64"), reads("uint32"), writes("float64", 2))
def scatter_rows(source: Floats, taken: Integers, values: Floats, given: Integers, target: Floats) -> None:
    """A sparse matrix times a dense one: target[given] += values * source[taken]."""
    width = source.shape[1]
    for entry in range(len(values)):
        value = spread_at(values, entry)
        for column in range(0, width, LANES):
            at = given[entry] * width + column
            store(target, at, load(target, at) + value * load(source, taken[entry] * width + column))
