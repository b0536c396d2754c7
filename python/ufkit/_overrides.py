"""Handing a call to the operands that want it. NumPy does this only for its own ufuncs: see NEP 13."""

import re
from typing import Any

import numpy as np

from ufkit._core import Array
from ufkit._libraries import descends_from, library_of
from ufkit._ufunc import Ufunc


def is_dask_array(kind: type) -> bool:
    return descends_from(kind, "dask", "Array") or descends_from(kind, "dask_array", "Array")


def has_override(kind: type) -> bool:
    """ndarray's own method would only call us back, and CuPy's would run CuPy's function of the same name."""
    default = np.ndarray.__array_ufunc__
    is_special = kind is Array or library_of(kind) is not None
    return getattr(kind, "__array_ufunc__", default) is not default and not is_special


def _candidates(operands: list[Any]) -> list[Any]:
    """One of each overriding type: subclasses before their bases, and otherwise left to right."""
    ordered: list[Any] = []
    for operand in operands:
        if has_override(type(operand)) and all(type(operand) is not type(seen) for seen in ordered):
            bases = (position for position, seen in enumerate(ordered) if isinstance(operand, type(seen)))
            ordered.insert(next(bases, len(ordered)), operand)
    return ordered


def _check_pandas(ufunc: Ufunc, operands: list[Any]) -> None:
    """pandas aligns, splits and labels as if every call were elementwise. For a gufunc, that is right only
    with one dimension, which is a Series' own."""
    if ufunc.signature is None:
        return
    has_one_dimension = len(set(re.findall(r"\w+", ufunc.signature))) == 1
    for operand in operands:
        is_pandas = hasattr(type(operand), "__pandas_priority__")
        if is_pandas and not (
            has_one_dimension and operand.ndim == 1 and isinstance(operand.dtype, np.dtype)
        ):
            raise TypeError(
                f"{ufunc.name}: pandas cannot follow the core dimensions {ufunc.signature} through this "
                f"{type(operand).__name__}. Pass its to_numpy()"
            )


def dispatch(ufunc: Ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    operands = [*inputs, *keywords.get("out", ()), keywords.get("where")]
    _check_pandas(ufunc, operands)
    candidates = _candidates(operands)
    for operand in candidates:
        if type(operand).__array_ufunc__ is None:
            raise TypeError(
                f"{ufunc.name}: {type(operand).__name__} takes part in no ufunc (its __array_ufunc__ is None)"
            )

    # Dask's own method cannot do several outputs, parameters or computed sizes. A wrapper goes before it.
    wrappers = [operand for operand in candidates if not is_dask_array(type(operand))]
    if not wrappers:
        from ufkit._dask_methods import METHODS

        return METHODS[method](ufunc, inputs, keywords)
    for operand in wrappers:
        result = type(operand).__array_ufunc__(operand, ufunc, method, *inputs, **keywords)
        if result is not NotImplemented:
            return result
    names = " and ".join(type(operand).__name__ for operand in wrappers)
    raise TypeError(
        f"{ufunc.name}: the __array_ufunc__ of {names} declined the call. Pass the plain arrays instead"
    )
