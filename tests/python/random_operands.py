"""Operands of random dtypes and layouts, for the tests that NumPy judges."""

import warnings

import numpy as np
from hypothesis import strategies as st

DTYPES = st.sampled_from("?bBhHiIlLqQefdFD")
NUMBERS = st.sampled_from([True, 2, 300, 2.5, 1 + 2j, np.float32(3), np.int8(4), np.float64(5), np.uint64(6)])
ERRORS = (np.exceptions.AxisError, IndexError, OverflowError, TypeError, ValueError)


@st.composite
def laid_out(draw, shape, dtypes=DTYPES, *, is_output=False):
    """A function that makes the array, so that each side of the comparison can have its own."""
    dtype = np.dtype(draw(dtypes))
    dtype = dtype.newbyteorder() if draw(st.integers(0, 5)) == 5 else dtype
    axes = draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from([1, 1, 2, -1])) for _ in shape]
    offset = draw(st.sampled_from([0, 0, 0, 1]))
    is_read_only = draw(st.integers(0, 9 if is_output else 2)) == 1

    def make():
        whole = [shape[axis] * abs(steps[axis]) for axis in axes]
        array = np.ndarray(
            whole, dtype, np.zeros(np.prod(whole, dtype=int) * dtype.itemsize + 1, "B"), offset
        )
        array = array.transpose(np.argsort(axes))[(*(slice(None, None, step) for step in steps), ...)]
        array[...] = (np.arange(array.size).reshape(shape) % 5 + 1).astype(dtype)
        array.flags.writeable = not is_read_only
        return array

    return make


def operand(shape):
    constant = NUMBERS.map(lambda number: lambda: number)
    listed = laid_out(shape, st.sampled_from("?ldD")).map(lambda make: lambda: make().tolist())
    return st.one_of(laid_out(shape), laid_out(shape), laid_out(shape), constant, listed)


def outcome(function, inputs, keywords):
    keywords = {name: value() if callable(value) else value for name, value in keywords.items()}
    try:
        with warnings.catch_warnings(action="ignore"):
            results = function(*(make() for make in inputs), **keywords)
    except ERRORS as error:
        return next(kind for kind in ERRORS if isinstance(error, kind))
    results = results if isinstance(results, tuple) else (results,)
    if isinstance(outs := keywords.get("out"), tuple):
        assert all(out is None or result is out for out, result in zip(outs, results, strict=True))
    return results
