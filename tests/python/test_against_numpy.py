"""Random dtypes, layouts and keywords: NumPy judges the results, or the error's class."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from random_operands import DTYPES, laid_out, operand, outcome

import ufkit

CASTINGS = st.sampled_from(["no", "safe", "same_kind", "unsafe"])


def compare(ours, theirs, inputs, keywords, *, layouts=True):
    found, expected = outcome(ours, inputs, keywords), outcome(theirs, inputs, keywords)
    if not isinstance(expected, tuple) or not isinstance(found, tuple):
        assert found is expected
        return
    for result, wanted in zip(found, expected, strict=True):
        assert isinstance(result, np.ndarray) == isinstance(wanted, np.ndarray)
        assert (result.dtype, result.shape) == (wanted.dtype, wanted.shape)
        if layouts and result.size > 0 and 1 not in result.shape:
            assert result.strides == wanted.strides
        # Out of range, NumPy's casts to integers are undefined, and an inexact value may truncate either way.
        if result.dtype.kind in "fc":
            np.testing.assert_allclose(result, wanted, rtol=2e-3)


@st.composite
def elementwise_calls(draw, nin, nout):
    shapes = draw(
        arrays.mutually_broadcastable_shapes(num_shapes=nin + 1, max_dims=3, min_side=0, max_side=3)
    )
    shape_or_misfit = lambda shape: draw(st.sampled_from([shape] * 15 + [(4,)]))  # noqa: E731
    inputs = [draw(operand(shape_or_misfit(shape))) for shape in shapes.input_shapes[:nin]]
    keywords = draw(
        st.fixed_dictionaries(
            {}, optional={"casting": CASTINGS, "order": st.sampled_from("CFK"), "dtype": DTYPES}
        )
    )
    choice = draw(st.sampled_from(["new", "new", "arrays", "given", "masked"]))
    if choice == "arrays":
        keywords["out"] = ...
    elif choice != "new":
        outs = [draw(laid_out(shape_or_misfit(shapes.result_shape), is_output=True)) for _ in range(nout)]
        keywords["out"] = lambda: tuple(make() for make in outs)
    if choice == "masked":
        mask = draw(laid_out(shapes.input_shapes[-1], st.just("B")))
        keywords["where"] = lambda: mask() % 2 == 0
    return inputs, keywords


@given(elementwise_calls(1, 1))
def test_one_input(call):
    compare(ufkit.log2, np.log2, *call)


@given(call=elementwise_calls(2, 1))
def test_two_inputs(ops, call):
    compare(ops.hypot, np.hypot, *call)


@given(call=elementwise_calls(1, 2), dtype=st.sampled_from("fd"))
def test_two_outputs(ops, call, dtype):
    inputs, keywords = call
    # The test plugin has no float16 loop, so the loop is named.
    keywords = {name: value for name, value in keywords.items() if name != "dtype"} | {
        "signature": f"{dtype}->{dtype}i"
    }
    compare(ops.frexp, np.frexp, [lambda: np.asarray(inputs[0]())], keywords)


@given(data=st.data(), name=st.sampled_from(["vecdot", "matvec", "vecmat", "matmul"]))
def test_core_dimensions(data, name):
    theirs = getattr(np, name)
    shapes = data.draw(
        arrays.mutually_broadcastable_shapes(signature=theirs.signature, max_dims=2, max_side=3)
    )
    inputs = [data.draw(laid_out(shape)) for shape in shapes.input_shapes]
    axis = st.integers(-3, 2)
    entries = st.lists(st.lists(axis, max_size=2).map(tuple), min_size=2, max_size=3)
    keyword = data.draw(
        st.one_of(
            st.just({}),
            st.fixed_dictionaries({"axis": axis}, optional={"keepdims": st.booleans()}),
            st.fixed_dictionaries({"axes": entries}),
            st.fixed_dictionaries({"dtype": DTYPES, "casting": CASTINGS}),
        )
    )
    compare(ufkit.ufunc(name), theirs, inputs, keyword, layouts=False)


@given(
    inputs=st.tuples(*[DTYPES.map(np.dtype) | st.sampled_from([int, float, complex])] * 2),
    out=st.none() | DTYPES,
)
def test_resolve_dtypes(ops, inputs, out):
    dtypes = [lambda: (*inputs, out and np.dtype(out))]
    assert outcome(ops.hypot.resolve_dtypes, dtypes, {}) == outcome(np.hypot.resolve_dtypes, dtypes, {})
