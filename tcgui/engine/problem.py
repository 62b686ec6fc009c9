"""Observed entries, prepared once and reused over ranks, ridges and threads."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from tcgui.data.cells import Floats, Indices, Shape, shape_text
from tcgui.data.observations import Observations
from tcgui.engine import by_entries
from tcgui.engine.by_entries import ModeEntries, RowOrder
from tcgui.engine.by_mask import Grouping, ModeMask
from tcgui.engine.kernels.entries import predict_entries
from tcgui.engine.kernels.lanes import padded
from tcgui.engine.parallel import map_blocks
from tcgui.engine.stack import Consumer, FactorStack, unpacked
from tcgui.limits import require_memory
from tcgui.progress import checked_spans, spans

_ENTRIES_AT_ONCE = 1 << 16
_SPARSEST_MASK = 0.2
"""The mask comes with a zero-filled tensor, whose memory must still follow the entries."""


class Problem:
    """Distinct cells inside `shape`, their values, and weights that multiply their squared residuals.

    The engine works on factors divided by `unit`, a power of two, so that no square overflows or vanishes
    and no digit changes. Methods that take a stack are in those units; the rest are in the data's.
    """

    def __init__(self, indices: Indices, values: Floats, shape: Shape, weights: Floats | None = None) -> None:
        self.indices = np.ascontiguousarray(indices, np.int32)
        self.values = np.ascontiguousarray(values, np.float64)
        self.shape = tuple(shape)
        self.weights = weights
        largest = max(self.values.max(initial=0.0), -self.values.min(initial=0.0))
        self.unit = math.ldexp(1.0, int((math.frexp(largest)[1] - 1) / self.ndim))
        self.value_unit = self.unit**self.ndim
        self._orders: dict[int, RowOrder] = {}
        self._entries: dict[int, ModeEntries] = {}
        self._masks: dict[int, ModeMask] = {}
        self._choices: dict[tuple[int, int], bool] = {}

    @classmethod
    def of(cls, observations: Observations) -> Problem:
        return cls(observations.indices, observations.values, observations.shape)

    def __reduce__(self) -> tuple[object, ...]:
        """Sorting again is quicker than sending what has been sorted."""
        return Problem, (self.indices, self.values, self.shape, self.weights)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def scaled_values(self, span: slice = slice(None)) -> Floats:
        return self.values[span] / self.value_unit

    @cached_property
    def total_weight(self) -> float:
        return float(len(self) if self.weights is None else self.weights.sum())

    @property
    def density(self) -> float:
        """The share of cells observed, counting each by its weight."""
        return self.total_weight / math.prod(self.shape)

    @cached_property
    def scaled_squares(self) -> float:
        pieces = checked_spans(len(self), _ENTRIES_AT_ONCE)
        return sum(self._weighted_squares(self.scaled_values(span), span) for span in pieces)

    @property
    def typical_value(self) -> float:
        """The root mean square of the values."""
        return math.sqrt(self.scaled_squares / (self.total_weight or 1.0)) * self.value_unit

    def scaled_penalty(self, strength: float) -> float:
        """The multiplier of a quadratic penalty on the factors, in the engine's units."""
        half = self.unit ** (self.ndim - 1)
        return min(strength / half / half, 1e300)

    def require_room(self, rank: int) -> None:
        """Refuse a rank whose factors, with their working copies and the sorted entries, would not fit."""
        factors = 8 * sum(self.shape) * (2 * padded(rank + 1) + 3 * rank)
        size = max(4 * self.ndim + 8, 10 / self.density if self.density >= _SPARSEST_MASK else 0)
        entries = len(self) * (self.ndim - len({*self._entries, *self._masks})) * size
        require_memory(
            factors + entries, f"A fit of rank {rank} to {shape_text(self.shape)}", "Try a lower rank."
        )

    def with_values(self, values: Floats) -> Problem:
        return self._sibling(values, self.weights)

    def with_weights(self, weights: Floats | None) -> Problem:
        return self._sibling(self.values, weights)

    def predict(self, factors: Sequence[Floats]) -> Floats:
        """The model at the entries, in the order given."""
        return self.fitted(FactorStack.of(factors))

    def fitted(self, stack: FactorStack) -> Floats:
        fitted = np.empty(len(self))

        def work(span: slice) -> None:
            fitted[span] = self._fitted(stack, span)

        map_blocks(work, spans(len(self), _ENTRIES_AT_ONCE))
        return fitted

    def normal_equations(
        self, factors: Sequence[Floats], mode: int
    ) -> Iterator[tuple[slice, Floats, Floats]]:
        """Blocks of rows, with each row's ZᵀZ and Zᵀy."""
        stack = FactorStack.of(factors, self.unit)
        design_unit = self.unit ** (self.ndim - 1)
        for rows, equations in self.entries(mode).in_order(stack):
            gram, right = unpacked(equations, stack.rank)
            yield rows, gram * design_unit * design_unit, right * design_unit * self.value_unit

    def feed(self, stack: FactorStack, mode: int, consume: Consumer) -> None:
        """Hand the packed equations of every row of `mode` to `consume`, block by block, on all cores."""
        self.prepared(mode, stack.rank).feed(stack, consume)

    def prepared(self, mode: int, rank: int) -> ModeEntries | ModeMask:
        return self.mask(mode) if self.goes_by_mask(mode, rank) else self.entries(mode)

    def goes_by_mask(self, mode: int, rank: int) -> bool:
        """Whether that is the cheaper way. A mask cannot carry weights."""
        if (mode, rank) not in self._choices:
            self._choices[mode, rank] = (
                self.weights is None
                and self.density >= _SPARSEST_MASK
                and Grouping.best(self.shape, mode).cost(rank) < by_entries.cost(len(self), self.ndim, rank)
            )
        return self._choices[mode, rank]

    def residual_squares(self, stack: FactorStack) -> float:
        def work(span: slice) -> float:
            return self._weighted_squares(self.scaled_values(span) - self._fitted(stack, span), span)

        return sum(map_blocks(work, spans(len(self), _ENTRIES_AT_ONCE)))

    def entries(self, mode: int) -> ModeEntries:
        # Two threads may both prepare a mode; they make the same thing, so no lock is needed.
        if mode not in self._orders:
            self._orders[mode] = RowOrder.of(self.indices, self.shape, mode)
        if mode not in self._entries:
            self._entries[mode] = ModeEntries(self._orders[mode], self.values, self.value_unit, self.weights)
        return self._entries[mode]

    def mask(self, mode: int) -> ModeMask:
        if mode not in self._masks:
            self._masks[mode] = ModeMask(self.indices, self.values, self.value_unit, self.shape, mode)
        return self._masks[mode]

    def _sibling(self, values: Floats, weights: Floats | None) -> Problem:
        sibling = Problem(self.indices, values, self.shape, weights)
        sibling._orders = self._orders
        return sibling

    def _fitted(self, stack: FactorStack, span: slice) -> Floats:
        fitted = np.empty(span.stop - span.start)
        kept = (np.arange(stack.array.shape[1]) < stack.rank).astype(np.float64)
        predict_entries(stack.array, self.indices[span], stack.offsets, kept, fitted)
        return fitted

    def _weighted_squares(self, numbers: Floats, span: slice) -> float:
        weighted = numbers if self.weights is None else numbers * self.weights[span]
        return float(np.einsum("i,i", weighted, numbers))
