"""reduce, accumulate, reduceat, outer and at. NumPy judges the results, or the error's class."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from random_operands import DTYPES, laid_out, operand, outcome

import ufkit

REORDERABLE = ["add", "multiply", "maximum", "logical_xor", "bitwise_and"]
NAMES = st.sampled_from([*REORDERABLE, "subtract", "floor_divide", "less"])
SHAPES = arrays.array_shapes(min_dims=1, max_dims=3, min_side=1, max_side=3) | arrays.array_shapes(
    min_dims=0, max_dims=3, min_side=0, max_side=3
)
TRIALS = settings(max_examples=settings().max_examples // (2 if os.environ.get("UFKIT_EMULATED") else 1))


def on(device, data, method):
    """The method, with its large operands already on the device or else passing through it."""
    if device == "cpu":
        return method
    if data.draw(st.booleans(), label="through"):
        return lambda *inputs, **keywords: method(*inputs, device=device, **keywords)

    def resident(*inputs, **keywords):
        if (
            keywords.get("out") is not None
            or method.__name__ == "at"
            or not isinstance(inputs[0], np.ndarray)
        ):
            return method(*inputs, device=device, **keywords)
        move = lambda one: ufkit.asarray(one, device=device) if isinstance(one, np.ndarray) else one  # noqa: E731
        result = method(*map(move, inputs), **{name: move(value) for name, value in keywords.items()})
        assert result.device == device
        return result.numpy()[()]

    return resident


def assert_same(found, expected, *, values=True):
    if not isinstance(expected, tuple) or not isinstance(found, tuple):
        assert found is expected
        return
    for result, wanted in zip(found, expected, strict=True):
        assert isinstance(result, np.ndarray) == isinstance(wanted, np.ndarray)
        assert (result.dtype, result.shape) == (wanted.dtype, wanted.shape)
        if values and result.dtype.kind in "fc":
            np.testing.assert_allclose(result, wanted, rtol=16 * np.finfo(result.dtype).eps)
        elif values:
            np.testing.assert_array_equal(result, wanted)


def cast_first(method, dtype):
    """NumPy refuses less.reduce(int8, dtype=bool) only once it has cached the loop of less(bool, int8)."""
    return lambda array, *rest, **keywords: method(np.asarray(array).astype(dtype), *rest, **keywords)


def compare(device, data, ufuncs, method, inputs, keywords):
    """Adds `dtype` and `out` at random."""
    ours, theirs = on(device, data, getattr(ufuncs[0], method)), getattr(ufuncs[1], method)
    if data.draw(st.integers(0, 3)) == 1:
        keywords["dtype"] = data.draw(DTYPES, label="dtype")
        if ufuncs[1] is np.less and method != "outer":
            theirs = cast_first(theirs, keywords["dtype"])
    plain = outcome(theirs, inputs, keywords)
    is_lossless = True
    if isinstance(plain, tuple) and data.draw(st.integers(0, 2)) == 1:
        shape = data.draw(st.sampled_from([plain[0].shape] * 9 + [(4,)]))
        dtypes = st.just(plain[0].dtype) | DTYPES
        keywords["out"] = data.draw(laid_out(shape, dtypes, is_output=True), label="out")
        # NumPy rounds what it has so far to out's type, and we only the result.
        is_lossless = np.can_cast(plain[0].dtype, keywords["out"]().dtype)
    expected = outcome(theirs, inputs, keywords)
    is_scan = method in ("accumulate", "reduceat")
    if is_scan and "out" in keywords and isinstance(expected, tuple) and shape != plain[0].shape:
        expected = ValueError  # NumPy does not check out's length
    assert_same(outcome(ours, inputs, keywords), expected, values=is_lossless)


def axes_of(shape):
    return st.integers(-len(shape), len(shape) - 1) if shape else st.just(0)


@TRIALS
@given(data=st.data(), name=NAMES, shape=SHAPES)
def test_reduce(device, and_judge, data, name, shape):
    axis = axes_of(shape)
    tuples = st.lists(axis, max_size=len(shape)).map(tuple)
    masks = arrays.broadcastable_shapes(shape, max_dims=len(shape), min_side=0, max_side=3).flatmap(
        lambda own: arrays.arrays(bool, own)
    )
    optional = {
        "axis": st.one_of(axis, axis, tuples, st.none(), st.just(3)),
        "keepdims": st.booleans(),
        "initial": st.sampled_from([None, True, 3, 2.0, np.int8(4), np.array(1)]),
        "where": masks,
    }
    keywords = data.draw(st.fixed_dictionaries({}, optional=optional), label="keywords")
    compare(device, data, and_judge(name), "reduce", [data.draw(operand(shape))], keywords)


def one_axis(shape):
    return st.fixed_dictionaries({}, optional={"axis": axes_of(shape) | st.sampled_from([None, (0,), 3])})


@TRIALS
@given(data=st.data(), name=NAMES, shape=SHAPES.filter(len))
def test_accumulate(device, and_judge, data, name, shape):
    compare(
        device, data, and_judge(name), "accumulate", [data.draw(laid_out(shape))], data.draw(one_axis(shape))
    )


@TRIALS
@given(data=st.data(), name=NAMES, shape=SHAPES.filter(len))
def test_reduceat(device, and_judge, data, name, shape):
    keywords = data.draw(st.fixed_dictionaries({"axis": axes_of(shape)}))
    size = shape[keywords["axis"]]
    indices = data.draw(
        st.lists(st.sampled_from([*range(size)] * 9 + [-1, size]), max_size=4), label="indices"
    )
    if dtype := data.draw(st.sampled_from([None, "b", ">i4", "l"])):
        indices = np.array(indices, dtype)
    compare(
        device, data, and_judge(name), "reduceat", [data.draw(laid_out(shape)), lambda: indices], keywords
    )


@TRIALS
@given(data=st.data(), name=NAMES, shapes=st.tuples(SHAPES, SHAPES))
def test_outer(device, and_judge, data, name, shapes):
    compare(device, data, and_judge(name), "outer", [data.draw(operand(shape)) for shape in shapes], {})


@st.composite
def keys(draw, shape):
    """Any of NumPy's indices, and now and then one that does not fit."""
    common = draw(st.sampled_from([(), (2,), (4,), (2, 1), (1, 3), (0,)]))
    items, axis = [], 0
    while axis < len(shape) and draw(st.integers(0, 5)) > 0:
        size = shape[axis]
        positions = st.sampled_from([*range(-size, size)] * 20 + [size])
        kind = draw(st.sampled_from(["array"] * 3 + ["integer", "slice", "slice", "list", "mask", "other"]))
        if kind == "mask":
            item = draw(arrays.arrays(bool, shape[axis : axis + draw(st.integers(1, 2))]))
        elif kind == "other":
            item = draw(st.sampled_from([None, None, ..., ..., True, False]))
        elif kind in ("array", "list"):
            item = draw(arrays.arrays(st.sampled_from(["b", "l"]), common, elements=positions))
            item = item.tolist() if kind == "list" else item
        else:
            item = draw(positions if kind == "integer" else st.slices(size))
        items.append(item)
        skipped = draw(st.integers(0, len(shape) - axis)) if item is ... else 0
        axis += item.ndim if kind == "mask" else skipped if kind == "other" else 1
    return items[0] if len(items) == 1 and draw(st.booleans()) else tuple(items)


def applied(method):
    return lambda target, *others: (method(target, *others), target)[1]


@settings(max_examples=2 * TRIALS.max_examples)
@given(
    data=st.data(),
    name=st.sampled_from(["add", "add", "maximum", "subtract", "bitwise_xor", "negative"]),
    shape=arrays.array_shapes(min_dims=1, max_dims=4, min_side=1, max_side=3),
)
def test_at(device, and_judge, data, name, shape):
    # NumPy leaves a negative float undefined in an unsigned type.
    target = data.draw(
        laid_out(shape, st.sampled_from("?hilefdFD")).filter(lambda make: make().flags.writeable)
    )
    key = data.draw(keys(shape), label="key")
    inputs = [target, lambda: key]
    selected = outcome(lambda: target()[key], [], {})
    if not isinstance(selected, tuple):
        assert outcome(on(device, data, and_judge("add")[0].at), [*inputs, lambda: 1], {}) is selected
        return
    if name != "negative":
        whole = selected[0].shape
        own = tuple(data.draw(st.sampled_from([size] * 3 + [1])) for size in whole)
        inputs.append(data.draw(operand(own[data.draw(st.integers(0, len(own))) :])))
    ufunc, judge = and_judge(name)
    ours = on(device, data, ufunc.at)
    assert_same(outcome(applied(ours), inputs, {}), outcome(applied(judge.at), inputs, {}))


@given(name=NAMES, dtype=DTYPES, out=st.none() | DTYPES, casting=st.sampled_from(["same_kind", "unsafe"]))
def test_resolve_dtypes_of_a_reduction(name, dtype, out, casting):
    dtypes = [lambda: (out and np.dtype(out), np.dtype(dtype), None)]
    keywords = {"reduction": True, "casting": casting}
    found = outcome(ufkit.ufunc(name).resolve_dtypes, dtypes, keywords)
    assert found == outcome(getattr(np, name).resolve_dtypes, dtypes, keywords)


@pytest.mark.parametrize("name", [*REORDERABLE, "subtract", "logical_and", "minimum"])
def test_identity(name):
    assert repr(ufkit.ufunc(name).identity) == repr(getattr(np, name).identity)


X = np.arange(6).reshape(2, 3)


@pytest.mark.parametrize(
    "use",
    [
        lambda m: m.add.reduce(X, 1, "f", None, True, 3, [True, False, True]),
        lambda m: m.add.reduce(array=X, axis=None, out=...),
        lambda m: m.add.reduce(X, keepdims=1, where=False),
        lambda m: m.add.reduce(X, out=(np.empty(3),)),
        lambda m: m.add.reduce(X * 1.0, initial=2**70),
        lambda m: m.logical_or.reduce(X, initial=2**70),
        lambda m: m.add.reduceat(X, range(2), 1, "f"),
        lambda m: m.divmod.outer([7, 8], [2, 3]),
        lambda m: m.add.outer(np.float32([1]), 1.5),
        lambda m: m.add.outer([1, 2], [3, 4], out=np.zeros((2, 2)), where=[True, False]),
        lambda m: m.add.reduce(X, initial=2**70),
        lambda m: m.add.reduce(X, dtype="B", initial=-1),
        lambda m: m.add.reduce(X, initial=np.ones(2)),
        lambda m: m.add.reduce(X, axis=[0]),
        lambda m: m.add.reduce(X, axis=True),
        lambda m: m.add.reduce(X, 0, axis=0),
        lambda m: m.add.reduce(X, where=X),
        lambda m: m.add.reduce(X, casting="safe"),
        lambda m: m.add.reduce(X, out=[0, 0, 0]),
        lambda m: m.add.reduce(X, out=(X, X)),
        lambda m: m.add.reduce(),
        lambda m: m.add.accumulate(3),
        lambda m: m.add.accumulate(X, 0, None, None, True),
        lambda m: m.add.reduceat(X, 0),
        lambda m: m.add.reduceat(X, np.zeros(1)),
        lambda m: m.add.outer(1, 2, X),
        lambda m: m.add.at([1], 0, 1),
        lambda m: m.add.at(X.copy(), 0),
        lambda m: m.add.at(X.copy(), [0.5], 1),
        lambda m: m.add.at(X.copy(), "name", 1),
        lambda m: m.add.at(X.copy(), ([0, 1], [0, 1, 2]), 1),
        lambda m: m.add.at(X.copy(), (slice(None), [0, 1]), X),
        lambda m: m.add.at(X.copy(), [True] * 3, 1),
        lambda m: m.add.at(X.copy(), (0, 0, 0), 1),
        lambda m: m.negative.at(X.copy(), 0, 1),
        lambda m: m.divmod.at(X.copy(), 0, 1),
        lambda m: m.divmod.reduce(X),
        lambda m: m.negative.accumulate(X),
        lambda m: m.negative.outer(X, X),
        lambda m: m.matmul.outer(X, X),
        lambda m: m.matmul.at(X.copy(), 0, X),
    ],
)
def test_the_forms_of_arguments_are_numpys(use):
    assert_same(outcome(lambda: use(ufkit), [], {}), outcome(lambda: use(np), [], {}))
