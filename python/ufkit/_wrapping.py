"""Giving results the wrapping of ndarray subclasses, through `__array_wrap__`, as NumPy does."""

from typing import Any

import numpy as np

from ufkit._libraries import descends_from, library_of
from ufkit._ufunc import Ufunc


def has_masked_elements(operand: object) -> bool:
    # By name, so as not to import numpy.ma for those who do not use it.
    return descends_from(type(operand), "numpy", "MaskedArray") and bool(np.ma.is_masked(operand))


def check_masks(ufunc: Ufunc, inputs: tuple[Any, ...], given: tuple[Any, ...]) -> None:
    """Refuses, before anything is written, the calls whose results could not keep an input's mask."""
    if not any(map(has_masked_elements, inputs)):
        return
    if ufunc.signature is not None:
        raise TypeError(
            f"{ufunc.name}: a ufunc with core dimensions cannot honour a mask. Pass the array's filled()"
        )
    for operand in inputs + given:
        if not isinstance(operand, np.ndarray) and (
            library_of(type(operand)) or hasattr(operand, "__dlpack__")
        ):
            raise TypeError(f"{ufunc.name}: a masked array cannot be mixed with a {type(operand).__name__}")


def spread(ufunc: Ufunc, left: Any, right: Any) -> tuple[Any, Any]:
    """The inputs of `outer` as those of a call, from which a masked array works out the result's mask."""
    if isinstance(left, np.matrix) or isinstance(right, np.matrix):
        raise TypeError(f"{ufunc.name}.outer: a matrix cannot have more axes. Pass numpy.asarray of it")
    new_axes = (None,) * (right.ndim if hasattr(right, "ndim") else np.ndim(right))
    if isinstance(left, np.ndarray):
        left = left[(..., *new_axes)]
    elif isinstance(left, list | tuple | range):
        left = np.asarray(left)[(..., *new_axes)]
    return left, right


def _wrapper(inputs: tuple[Any, ...]) -> Any:
    """The input with the highest `__array_priority__`. A plain ndarray has 0, and loses a tie."""
    best, highest = None, None
    for operand in inputs:
        is_plain = type(operand) is np.ndarray
        if isinstance(operand, np.generic) or not hasattr(operand, "__array_wrap__"):
            continue
        rank = (getattr(operand, "__array_priority__", 0), not is_plain)
        if highest is None or rank > highest:
            best, highest = (None if is_plain else operand), rank
    return best


def _apply(array_wrap: Any, result: Any, context: object, as_scalar: bool) -> Any:
    try:
        return array_wrap(result, context, as_scalar)
    except TypeError:
        return array_wrap(result, context)  # as before NumPy 2, which NumPy still takes


def wrap(
    ufunc: Ufunc,
    inputs: tuple[Any, ...],
    given: tuple[Any, ...],
    results: tuple[Any, ...],
    subok: bool,
    wants_scalars: bool,
) -> Any:
    wrapper = _wrapper(inputs) if subok else None
    arguments = inputs + given if any(out is not None for out in given) else inputs
    wrapped = []
    for position, (out, result) in enumerate(zip(given, results, strict=True)):
        owner = wrapper if out is None else out
        as_scalar = wants_scalars and out is None and type(result) is np.ndarray and result.ndim == 0
        if owner is None or type(owner) is np.ndarray or not isinstance(result, np.ndarray):
            wrapped.append(result[()] if as_scalar else result)
            continue
        # With a context, a masked array would give a gufunc's result a mask of the inputs' shape.
        has_no_mask = ufunc.signature is not None and descends_from(type(owner), "numpy", "MaskedArray")
        if has_no_mask and out is not None:
            out.mask = False
        context = None if has_no_mask else (ufunc, arguments, position)
        wrapped.append(_apply(owner.__array_wrap__, result, context, as_scalar))
    return wrapped[0] if len(wrapped) == 1 else tuple(wrapped)


def wrap_reduction(owner: Any, result: Any, wants_scalars: bool) -> Any:
    """`owner` is `out`, and so the result itself, or else the input."""
    if owner is not result:
        is_wrappable = isinstance(result, np.ndarray)
        as_scalar = wants_scalars and result.ndim == 0
        return _apply(owner.__array_wrap__, result, None, as_scalar) if is_wrappable else result
    if has_masked_elements(result):
        result.mask = False
    return result
