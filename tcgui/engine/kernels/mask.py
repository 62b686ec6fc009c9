"""Kernels for a tensor laid out as rows × outer × inner, with its mask packed eight cells to a byte."""

from __future__ import annotations

from tcgui.data.cells import Codes, Floats, Indices, Integers
from tcgui.engine.kernels.compiling import INTEGER, kernel, reads, writes
from tcgui.engine.kernels.lanes import LANES, element_at, load, spread, spread_at, store, store_first, total

CHUNK = 4 * LANES
"""Terms summed at a time."""
STRETCH = 4
"""Bytes of a fibre's mask served by one table: few enough for it to stay in the fastest cache."""
TABLE_ROWS = 32 * STRETCH
FIBRES = 8
"""Multiplied by the inner factor at a time."""


@kernel(reads("int32", 2), reads("float64"), reads("int64"), writes("float64"), writes("uint8"))
def lay_out(indices: Indices, values: Floats, strides: Integers, filled: Floats, mask: Codes) -> None:
    for entry in range(len(values)):
        place = 0
        for mode in range(len(strides)):
            place += element_at(indices, entry * len(strides) + mode) * strides[mode]
        filled[place] = values[entry]
        mask[place >> 3] |= 1 << (place & 7)


@kernel(reads("float64", 2), INTEGER, writes("float64", 2))
def multiply_pairs(factor: Floats, rank: int, products: Floats) -> None:
    """The packed lower triangle of each row's outer product. `products` needs a spare row at its end."""
    width = factor.shape[1]
    for row in range(len(factor)):
        position = row * products.shape[1]
        for line in range(rank):
            element = spread_at(factor, row * width + line)
            # A line's last vector runs into the next line, which then overwrites it.
            for column in range(0, line + 1, LANES):
                store(products, position + column, element * load(factor, row * width + column))
            position += line + 1


@kernel(
    reads("uint8", 3),
    reads("float64", 2),
    reads("float64", 2),
    INTEGER,
    INTEGER,
    writes("float64", 2),
    writes("float64", 2),
)
def sum_grams(
    mask: Codes, outer: Floats, inner: Floats, start: int, stop: int, scratch: Floats, equations: Floats
) -> None:
    """Terms `start` to `stop` of Σ mask[i, j, k] outer[j] inner[k], for each row i.

    A mask is all zeros and ones, so the 16 sums that four rows of `inner` can give are tabulated, and one
    addition serves four cells. `scratch` is CHUNK wide, with TABLE_ROWS rows and one for each i and each j.
    """
    rows, fibres, length = mask.shape
    terms = inner.shape[1]
    outers, sums = TABLE_ROWS * CHUNK, (TABLE_ROWS + fibres) * CHUNK
    for term in range(start, stop, CHUNK):
        for fibre in range(fibres):
            for lane in range(0, CHUNK, LANES):
                store(scratch, outers + fibre * CHUNK + lane, load(outer, fibre * terms + term + lane))
        for position in range(sums, sums + rows * CHUNK, LANES):
            store(scratch, position, spread(0.0))
        for first in range(0, length, STRETCH):
            count = min(STRETCH, length - first)
            for half in range(2 * count):
                for lane in range(0, CHUNK, LANES):
                    table = half * 16 * CHUNK + lane
                    store(scratch, table, spread(0.0))
                    for bit in range(4):
                        added = load(inner, (8 * first + 4 * half + bit) * terms + term + lane)
                        for subset in range(1 << bit):
                            at = table + subset * CHUNK
                            store(scratch, at + (CHUNK << bit), load(scratch, at) + added)
            for row in range(rows):
                at = sums + row * CHUNK
                a, b = load(scratch, at), load(scratch, at + LANES)
                c, d = load(scratch, at + 2 * LANES), load(scratch, at + 3 * LANES)
                for fibre in range(fibres):
                    e = f = g = h = spread(0.0)
                    for byte in range(count):
                        code = element_at(mask, (row * fibres + fibre) * length + first + byte)
                        low, high = (32 * byte + (code & 15)) * CHUNK, (32 * byte + 16 + (code >> 4)) * CHUNK
                        e = e + (load(scratch, low) + load(scratch, high))
                        f = f + (load(scratch, low + LANES) + load(scratch, high + LANES))
                        g = g + (load(scratch, low + 2 * LANES) + load(scratch, high + 2 * LANES))
                        h = h + (load(scratch, low + 3 * LANES) + load(scratch, high + 3 * LANES))
                    by = outers + fibre * CHUNK
                    a, b = a + e * load(scratch, by), b + f * load(scratch, by + LANES)
                    c, d = c + g * load(scratch, by + 2 * LANES), d + h * load(scratch, by + 3 * LANES)
                store(scratch, at, a)
                store(scratch, at + LANES, b)
                store(scratch, at + 2 * LANES, c)
                store(scratch, at + 3 * LANES, d)
        for row in range(rows):
            for lane in range(0, min(CHUNK, stop - term), LANES):
                summed = load(scratch, sums + row * CHUNK + lane)
                store_first(equations, row * equations.shape[1] + term + lane, summed, stop - term - lane)


@kernel(
    reads("float64", 3),
    reads("float64", 2),
    reads("float64"),
    reads("float64", 2),
    INTEGER,
    writes("float64", 2),
    writes("float64", 2),
)
def sum_right_sides(
    values: Floats, inner: Floats, weights: Floats, outer: Floats, rank: int, pulls: Floats, equations: Floats
) -> None:
    """Each row's Zᵀy and yᵀy. `weights` are those of the inner cells; the outer ones follow their components.

    `pulls` is scratch for each fibre times `inner`. Both it and `values` need FIBRES spare fibres at the end.
    """
    rows, fibres, length = values.shape
    width, terms = outer.shape[1], equations.shape[1]
    for first in range(0, rows * fibres, FIBRES):
        for column in range(0, rank, LANES):
            a = b = c = d = e = f = g = h = spread(0.0)
            for cell in range(length):
                at, factor = first * length + cell, load(inner, cell * width + column)
                a, b = a + factor * spread_at(values, at), b + factor * spread_at(values, at + length)
                c = c + factor * spread_at(values, at + 2 * length)
                d = d + factor * spread_at(values, at + 3 * length)
                e = e + factor * spread_at(values, at + 4 * length)
                f = f + factor * spread_at(values, at + 5 * length)
                g = g + factor * spread_at(values, at + 6 * length)
                h = h + factor * spread_at(values, at + 7 * length)
            at = first * width + column
            store(pulls, at, a)
            store(pulls, at + width, b)
            store(pulls, at + 2 * width, c)
            store(pulls, at + 3 * width, d)
            store(pulls, at + 4 * width, e)
            store(pulls, at + 5 * width, f)
            store(pulls, at + 6 * width, g)
            store(pulls, at + 7 * width, h)
    for row in range(rows):
        for column in range(0, rank, LANES):
            sums = spread(0.0)
            for fibre in range(fibres):
                pull = load(pulls, (row * fibres + fibre) * width + column)
                sums = sums + pull * load(outer, fibre * width + column)
            store_first(equations, (row + 1) * terms - rank - 1 + column, sums, rank - column)
        squares = spread(0.0)
        for fibre in range(fibres):
            sums = spread(0.0)
            for cell in range(0, length, LANES):
                value = load(values, (row * fibres + fibre) * length + cell)
                sums = sums + value * value * load(weights, cell)
            squares = squares + sums * spread_at(outer, fibre * width + rank)
        store_first(equations, (row + 1) * terms - 1, spread(total(squares)), 1)
