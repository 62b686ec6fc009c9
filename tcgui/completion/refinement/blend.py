"""Weights that mix several estimates of the same cells."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from tcgui.completion.depth import KINDS
from tcgui.data.cells import Codes, Floats, Integers

_BUCKETS = 32
_RESAMPLES = 24
_POOLING = 40
"""The cells that each kind of hole borrows from all kinds."""
_NEGLIGIBLE = 0.01
_OUTLYING = 4.0
_LEASH = 0.995


@dataclass(frozen=True, eq=False)
class Blend:
    names: tuple[str, ...]
    weights: Floats
    """One row a kind of hole, one column a part."""
    reach: Floats
    """Likewise, how far each part strayed from the leading one where it was tested. It may go no further."""
    kind_shares: Floats

    @classmethod
    def fit(cls, errors: Mapping[str, Floats], kinds: Codes, holes: Integers) -> Blend:
        """The weights, positive and summing to one, with the least squared error on held-out cells.

        A few large holes would decide them, so they are averaged over resamples of the holes.
        """
        table, counts = np.column_stack(list(errors.values())), np.bincount(kinds, minlength=KINDS)
        products = np.zeros((KINDS, _BUCKETS, len(errors), len(errors)))
        for kind in np.flatnonzero(counts):
            products[kind] = _bucket_products(table[kinds == kind], holes[kinds == kind] % _BUCKETS)
        products += products.sum(axis=0) * _POOLING / len(table)
        resamples = np.random.default_rng(0).exponential(size=(_RESAMPLES, _BUCKETS))
        weights, reach = np.empty((2, KINDS, len(errors)))
        for count in np.unique(counts):
            for kind in np.flatnonzero(counts == count)[: None if count else 1]:
                own = np.mean(
                    [_on_simplex(gram) for gram in np.tensordot(resamples, products[kind], 1)], axis=0
                )
                own[own < _NEGLIGIBLE] = 0
                rows = table[kinds == kind] if count > _POOLING else table
                strayed = np.abs(rows - rows[:, [own.argmax()]])
                which = kind if count else counts == 0
                weights[which], reach[which] = own / own.sum(), np.quantile(strayed, _LEASH, axis=0)
        return cls(tuple(errors), weights, reach, counts / len(table))

    @property
    def shares(self) -> dict[str, float]:
        return dict(zip(self.names, (self.kind_shares @ self.weights).tolist(), strict=True))

    def mixed(self, parts: Mapping[str, Floats], kinds: Codes) -> Floats:
        leading = np.choose(self.weights.argmax(axis=1)[kinds], [parts[name] for name in self.names])
        mixed = leading.copy()
        for name, weights, reach in zip(self.names, self.weights.T, self.reach.T, strict=True):
            if (weights * reach).any():
                mixed += weights[kinds] * np.clip(parts[name] - leading, -reach[kinds], reach[kinds])
        return np.asarray(mixed)


def _bucket_products(errors: Floats, buckets: Integers) -> Floats:
    """Errors count in units of the best part's, and a cell that every part misses counts for less."""
    errors = errors / (np.sqrt(np.mean(errors**2, axis=0)).min() + 1e-100)
    best = errors[:, np.mean(errors**2, axis=0).argmin()]
    errors /= np.sqrt(1 + (best / _OUTLYING) ** 2)[:, None]
    return np.array([(rows := errors[buckets == bucket]).T @ rows for bucket in range(_BUCKETS)])


def _on_simplex(gram: Floats) -> Floats:
    # Minimising ½ wᵀGw − Σw over w ≥ 0 gives a multiple of the answer.
    sizes = np.sqrt(gram.diagonal()) + 1e-100
    root = np.linalg.cholesky(gram / np.outer(sizes, sizes) + 1e-8 * np.eye(len(gram)))
    weights = nnls(root.T, np.linalg.solve(root, sizes.min() / sizes))[0] / sizes
    return np.asarray(weights / weights.sum())
