"""Weights that mix several estimates of the same cells."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from tcgui.data.cells import Codes, Floats, Integers
from tcgui.progress import checked_spans

_KINDS = 256
_BUCKETS = 32
_RESAMPLES = 24
_POOLING = 40
"""The cells that each kind of hole borrows from all kinds."""
_NEGLIGIBLE = 0.01
_OUTLYING = 4.0
_LEAST_UNIT = 0.2
_LEASH = 0.995
_CELLS_AT_ONCE = 1 << 14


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
        table, counts = np.column_stack(list(errors.values())), np.bincount(kinds, minlength=_KINDS)
        # Among a few cells some part is right by luck, so a rare kind has no weights of its own.
        rows = {kind: kinds == kind for kind in np.flatnonzero(counts >= _POOLING)}
        products = {kind: _bucket_products(table[own], holes[own] % _BUCKETS) for kind, own in rows.items()}
        rare = counts[kinds] < _POOLING
        rest = (
            [_bucket_products(table[rare], holes[rare] % _BUCKETS)]
            if rare.sum() >= min(_POOLING, len(table))
            else []
        )
        pooled = np.sum([*products.values(), *rest], axis=0) * _POOLING / len(table)
        weights, reach = np.empty((2, _KINDS, len(errors)))
        weights[:] = _resampled_weights(pooled)
        reach[:] = _reach(table, weights[0])
        for kind, own in rows.items():
            weights[kind] = _resampled_weights(products[kind] + pooled)
            reach[kind] = _reach(table[own], weights[kind])
        return cls(tuple(errors), weights, reach, counts / len(table))

    @property
    def shares(self) -> dict[str, float]:
        return dict(zip(self.names, (self.kind_shares @ self.weights).tolist(), strict=True))

    def mixed(self, parts: Mapping[str, Floats], kinds: Codes) -> Floats:
        mixed, leaders = np.empty(kinds.size), self.weights.argmax(axis=1)
        flat = [parts[name].ravel() for name in self.names]
        for span in checked_spans(kinds.size, _CELLS_AT_ONCE):
            own, table = kinds.ravel()[span], np.column_stack([part[span] for part in flat])
            leading, reach = table[np.arange(len(own)), leaders[own]], self.reach[own]
            mixed[span] = leading + np.vecdot(
                self.weights[own], (table - leading[:, None]).clip(-reach, reach)
            )
        return mixed.reshape(kinds.shape)


def _bucket_products(errors: Floats, buckets: Integers) -> Floats:
    """Errors count in units of the best part's, and a cell that every part misses counts for less."""
    sizes = np.sqrt(np.mean(errors**2, axis=0))
    # A part that is exact here, as lines are on a constant series, must not outvote every other kind.
    errors = errors / (max(sizes.min(), _LEAST_UNIT * float(np.median(sizes))) + 1e-100)
    best = errors[:, sizes.argmin()]
    errors /= np.sqrt(1 + (best / _OUTLYING) ** 2)[:, None]
    return np.array([(rows := errors[buckets == bucket]).T @ rows for bucket in range(_BUCKETS)])


def _resampled_weights(products: Floats) -> Floats:
    resamples = np.random.default_rng(0).exponential(size=(_RESAMPLES, _BUCKETS))
    weights = np.mean([_on_simplex(gram) for gram in np.tensordot(resamples, products, 1)], axis=0)
    weights[weights < _NEGLIGIBLE] = 0
    return np.asarray(weights / weights.sum())


def _reach(errors: Floats, weights: Floats) -> Floats:
    return np.asarray(np.quantile(np.abs(errors - errors[:, [weights.argmax()]]), _LEASH, axis=0))


def _on_simplex(gram: Floats) -> Floats:
    # Minimising ½ wᵀGw − Σw over w ≥ 0 gives a multiple of the answer.
    sizes = np.sqrt(gram.diagonal()) + 1e-100
    root = np.linalg.cholesky(gram / np.outer(sizes, sizes) + 1e-8 * np.eye(len(gram)))
    weights = nnls(root.T, np.linalg.solve(root, sizes.min() / sizes))[0] / sizes
    return np.asarray(weights / weights.sum())
