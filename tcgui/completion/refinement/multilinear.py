"""Products of a dense tensor with one matrix for each mode."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tcgui.progress import check_cancelled

Dense: TypeAlias = NDArray[Any]
"""Whole tensors are in single precision, and the small matrices that are learnt from them in double."""
RowMap: TypeAlias = Callable[[Dense], Dense]


def along_modes(tensor: Dense, maps: Sequence[RowMap | None]) -> Dense:
    """Apply each mode's map to its fibres, which it gets as the rows of a matrix."""
    shape = tensor.shape
    for length, row_map in zip(shape, maps, strict=True):
        check_cancelled()
        # Each step moves the first mode to the end, so that a full round needs no copy but the products.
        fibres = tensor.reshape(length, -1).T
        tensor = fibres if row_map is None else row_map(fibres)
    return tensor.reshape(shape)


def khatri_rao(factors: Sequence[Dense]) -> Dense:
    return reduce(lambda left, right: (left[:, None] * right).reshape(-1, right.shape[1]), factors)


def expanded(factors: Sequence[Dense]) -> Dense:
    """The whole tensor of a CP model."""
    check_cancelled()
    shape = [len(factor) for factor in factors]
    middle = int(np.argmin(np.abs(np.cumsum(np.log(shape))[:-1] - np.log(shape).sum() / 2))) + 1
    return (khatri_rao(factors[:middle]) @ khatri_rao(factors[middle:]).T).reshape(shape)


def contracted(tensor: Dense, factors: Sequence[Dense], mode: int) -> Dense:
    """The tensor multiplied by each component's columns in all the other modes."""
    if mode == 0:
        return tensor.reshape(len(tensor), -1) @ khatri_rao(factors[1:])
    before = khatri_rao(factors[:mode])
    partial = (before.T @ tensor.reshape(len(before), -1)).reshape(before.shape[1], len(factors[mode]), -1)
    if mode == tensor.ndim - 1:
        return partial[..., 0].T
    return np.asarray(np.einsum("qar,rq->aq", partial, khatri_rao(factors[mode + 1 :])))


def scatter(tensor: Dense, mode: int) -> Dense:
    """The inner products of the slices of one mode."""
    check_cancelled()
    slices = np.moveaxis(tensor, mode, 0).reshape(tensor.shape[mode], -1)
    return np.asarray(slices @ slices.T, np.float64)
