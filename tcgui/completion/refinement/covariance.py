"""A covariance between all the cells of a tensor, learnt from one filled copy of it.

In a basis for each mode the tensor's coefficients are independent, and their variances are a non-negative
CP model of rank three. Its first component stands for the signal and the others for what disturbs it, so
this is a sum of three Kronecker products that is as cheap to invert as one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import eigh

from tcgui.completion.refinement.bases import (
    Basis,
    CosineBasis,
    MatrixBasis,
    band_means,
    band_sums,
    cosines,
    first_basis,
)
from tcgui.completion.refinement.multilinear import Dense, along_modes, contracted, expanded, scatter
from tcgui.engine.parallel import map_blocks

_STEEPNESS = (2.0, 1.15, 0.3)
"""Of each component's first spectrum, against the tensor's own."""
_GROUPS = ((slice(0, 1), 2.0, False), (slice(1, None), 20.0, True))
"""Components that share a covariance along a mode; its prior's weight, in fibres for each index; and whether
that prior gives each slice a scale of its own."""
_DAMPING = 3.0
_SLICE_PRIOR = 10
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Covariance:
    bases: tuple[Basis, ...]
    spectra: tuple[Dense, ...]
    """The factors of the variances."""

    @classmethod
    def first(cls, tensor: Dense, slice_noise: Sequence[Dense]) -> Covariance:
        """Stationary along every mode, once each slice is divided by its noise."""
        bases = tuple(map(first_basis, slice_noise))
        power = along_modes(tensor, [basis.analyse for basis in bases]) ** 2 + np.float32(_TINY)
        logarithms, spectra = np.log(power), []
        for mode in range(tensor.ndim):
            level = band_means(logarithms.mean(axis=tuple(np.delete(range(tensor.ndim), mode))))
            spectra.append(np.exp(np.outer(level - np.median(level), _STEEPNESS)).astype(np.float32))
        spectra[0] *= np.exp(logarithms.mean())
        return cls(bases, tuple(spectra)).fitted_to(power, 6, banded=True)

    @cached_property
    def precisions(self) -> Dense:
        return _precisions(self.spectra)

    def analyse(self, tensor: Dense) -> Dense:
        return along_modes(tensor, [basis.analyse for basis in self.bases])

    def adjoint(self, coefficients: Dense) -> Dense:
        return along_modes(coefficients, [basis.adjoint for basis in self.bases])

    def fitted_to(self, power: Dense, rounds: int = 1, banded: bool = False) -> Covariance:
        """Variances closer to the squared coefficients, by multiplicative Itakura-Saito updates."""
        spectra = list(self.spectra)
        for mode in list(range(power.ndim)) * rounds:
            precisions, spectrum = _precisions(spectra), spectra[mode]
            found = contracted(power * precisions * precisions, spectra, mode) * spectrum + _TINY
            expected = contracted(precisions, spectra, mode) * spectrum + _TINY
            overall = found.sum(axis=0) / expected.sum(axis=0)
            if banded or isinstance(self.bases[mode], CosineBasis):
                found, expected, prior = band_sums(found), band_sums(expected), 0.3
            else:
                # Learnt patterns have seen these coefficients, and would have their variances undo the prior.
                prior = _DAMPING * len(spectrum)
            step = (found + prior * overall) / (expected + prior)
            spectra[mode] = (spectrum * step.clip(0.1, 10)).astype(np.float32)
        return replace(self, spectra=tuple(spectra))

    def turned_to(self, coefficients: Dense, observed: int) -> Covariance:
        """Bases in which a tensor with these coefficients is closer to independent."""
        parts = [
            coefficients * self.precisions * np.sqrt(expanded([own[:, group] for own in self.spectra]))
            for group, *_ in _GROUPS
        ]
        turned = map_blocks(lambda mode: self._turned(mode, parts, observed), range(len(self.bases)))
        return Covariance(*map(tuple, zip(*turned, strict=True)))

    def _turned(self, mode: int, parts: Sequence[Dense], observed: int) -> tuple[Basis, Dense]:
        basis, spectrum = self.bases[mode], self.spectra[mode].astype(np.float64)
        if isinstance(basis, CosineBasis):
            return basis, self.spectra[mode]
        matrix, length = basis.matrix.astype(np.float64), len(spectrum)
        reach = contracted(self.precisions, self.spectra, mode).astype(np.float64) + _TINY
        trust = observed / (observed + _SLICE_PRIOR * length)
        levels, covariances = [], []
        for part, (group, weight, uneven) in zip(parts, _GROUPS, strict=True):
            level = spectrum[:, group] @ reach[:, group].sum(axis=0)
            levels.append(level / level.mean())
            counts = (spectrum * reach)[:, group].sum(axis=1)
            covariances.append(
                _shrunk(scatter(part, mode), counts, levels[-1], matrix, weight * length, trust * uneven)
            )
        ratios, turn = eigh(*covariances, check_finite=False)
        mixing, matrix = turn.T**2, turn.T @ matrix
        spectrum = mixing @ spectrum
        for (group, *_), level, variances in zip(
            _GROUPS, levels, (ratios.clip(ratios[-1] * _TINY), 1), strict=True
        ):
            spectrum[:, group] *= (variances / (mixing @ level))[:, None]
        norms = np.linalg.norm(matrix, axis=1, keepdims=True)
        return MatrixBasis((matrix / norms).astype(np.float32)), (spectrum / norms**2).astype(np.float32)


def _precisions(spectra: Sequence[Dense]) -> Dense:
    variances = expanded(spectra)
    variances += _TINY
    return np.reciprocal(variances, out=variances)


def _shrunk(products: Dense, counts: Dense, level: Dense, basis: Dense, prior: float, trust: float) -> Dense:
    """A covariance under an inverse-Wishart prior, centred on the stationary one closest to `level`."""
    whitening = basis / np.sqrt(level)[:, None]
    waves = whitening * (whitening**2).sum(axis=0) ** (-trust / 2) @ cosines(len(level)).T
    centre = waves / np.sqrt(band_means((waves**2).sum(axis=0)))
    scale = np.sqrt(level / (counts + prior))
    return np.asarray((products + prior * (centre @ centre.T)) * np.outer(scale, scale))
