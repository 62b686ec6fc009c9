"""The patterns along one mode in which the cells of a tensor are nearly independent."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.fft import dct, idct

from tcgui.completion.refinement.multilinear import Dense

_LONGEST_LEARNT = 512
_BAND = 1.45
"""Frequencies within this ratio share their evidence."""


@dataclass(frozen=True, eq=False)
class MatrixBasis:
    """One pattern a row. The rows need not be orthogonal."""

    matrix: Dense

    def analyse(self, fibres: Dense) -> Dense:
        return fibres @ self.matrix.T

    def adjoint(self, fibres: Dense) -> Dense:
        return fibres @ self.matrix

    def squared_adjoint(self, fibres: Dense) -> Dense:
        return fibres @ np.square(self.matrix)

    def synthesise(self, fibres: Dense) -> Dense:
        return fibres @ self._inverse.T

    def dual(self, fibres: Dense) -> Dense:
        """The inverse of `adjoint`."""
        return fibres @ self._inverse

    @cached_property
    def _inverse(self) -> Dense:
        return np.linalg.inv(self.matrix)


class CosineBasis:
    """For a mode too long to learn a matrix for."""

    def analyse(self, fibres: Dense) -> Dense:
        return dct(fibres, norm="ortho")

    def adjoint(self, fibres: Dense) -> Dense:
        return idct(fibres, norm="ortho")

    def squared_adjoint(self, fibres: Dense) -> Dense:
        return np.broadcast_to(fibres.mean(axis=1, keepdims=True), fibres.shape)

    synthesise, dual = adjoint, analyse


Basis = MatrixBasis | CosineBasis


def first_basis(scales: Dense) -> Basis:
    """Cosines suit an ordered mode, and with a flat spectrum a mode in no order too."""
    if len(scales) > _LONGEST_LEARNT:
        return CosineBasis()
    return MatrixBasis((cosines(len(scales)) / scales).astype(np.float32))


@lru_cache(8)
def cosines(length: int) -> Dense:
    return dct(np.eye(length), norm="ortho", axis=0)


def band_sums(values: Dense) -> Dense:
    """For each frequency along the first axis, the sum over its band. The constant is a band alone."""
    frequency = np.arange(len(values))
    first = np.maximum(np.ceil((frequency + 1) / _BAND).astype(int) - 1, frequency > 0)
    last = np.minimum(((frequency + 1) * _BAND).astype(int), len(values))
    # Spectra span more digits than differences of running sums would keep.
    if len(values) <= _LONGEST_LEARNT:
        return np.asarray(((frequency >= first[:, None]) & (frequency < last[:, None])) @ values)
    totals = np.cumulative_sum(values, axis=0, dtype=np.float64, include_initial=True)
    return np.asarray(np.maximum(totals[last] - totals[first], values))


def band_means(values: Dense) -> Dense:
    return band_sums(values) / band_sums(np.ones(len(values)))
