"""ufkit.Array's operators. NumPy's judge them."""

import operator

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import ufkit

ARITHMETIC = [
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
X, Y = np.int32([[1, 2], [4, 8]]), np.int32([[2, 2], [1, 3]])


def assert_same(found, expected, device):
    assert (type(found), found.device) == (ufkit.Array, device)
    assert_array_equal(found.numpy(), expected, strict=True)


@pytest.mark.parametrize("name", ARITHMETIC + COMPARISONS)
def test_binary_and_reflected(device, name):
    apply = getattr(operator, f"__{name}__")
    x = ufkit.asarray(X, device=device)
    assert_same(apply(x, ufkit.asarray(Y, device=device)), apply(X, Y), device)
    for other in (2, np.int64(2), [1, 2]):
        assert_same(apply(x, other), apply(X, other), device)
        assert_same(apply(other, x), apply(other, X), device)


def test_unary_divmod_and_matmul(device):
    x = ufkit.asarray(X - 3, device=device)
    for apply in (operator.neg, operator.pos, abs, operator.invert, lambda a: a @ a, lambda a: [1, 2] @ a):
        assert_same(apply(x), apply(X - 3), device)
    for found, expected in zip(divmod(x, 3) + divmod(7, x), divmod(X - 3, 3) + divmod(7, X - 3), strict=True):
        assert_same(found, expected, device)


@pytest.mark.parametrize("name", [*ARITHMETIC, "matmul"])
def test_in_place(device, name):
    apply = getattr(operator, f"__i{name}__")
    expected = X.astype("f" if name == "truediv" else "i")
    x = ufkit.asarray(expected, device=device, copy=True)
    other = np.int32([[2, 2], [1, 4]])
    assert apply(x, ufkit.asarray(other, device=device)) is x
    assert_same(x, apply(expected, other), device)


def test_in_place_refuses_what_numpy_does():
    x = ufkit.asarray(X.copy())
    for apply, other, kind in [
        (operator.itruediv, 2, ufkit.CastingError),
        (operator.imatmul, [1, 2], ValueError),
        (operator.iadd, "text", TypeError),
    ]:
        with pytest.raises(kind):
            apply(x, other)
    x[0] += 1
    assert x.tolist() == [[2, 3], [4, 8]]


def test_foreign_types_have_their_turn():
    class Foreign:
        def __radd__(self, other):
            return "theirs"

    x = ufkit.asarray([1, 2])
    assert x + Foreign() == "theirs"
    assert x.__eq__(None) is x.__mul__("text") is x.__rsub__({}) is NotImplemented
    assert (x + np.ma.array([1, 2], mask=[1, 0])).tolist() == [None, 4]
    assert (x + pd.Series([1, 2], index=["a", "b"])).to_dict() == {"a": 2, "b": 4}
    with pytest.raises(TypeError, match="unhashable"):
        hash(x)
    with pytest.raises(ValueError, match="exactly one element"):
        bool(x == x)


def test_an_ndarray_on_the_left_decides_the_kind_and_is_updated_in_place():
    x, left = ufkit.asarray(X), Y.copy()
    assert (type(left - x), type(x - left)) == (np.ndarray, ufkit.Array)
    assert operator.isub(left, x) is left
    assert_array_equal(left, Y - X)
    assert (type(np.sqrt(x)), np.sum(x, where=x > 1)) == (np.ndarray, 14)


def test_an_ndarray_never_downloads_a_gpus_array(gpu):
    x = ufkit.asarray(X, device="cuda")
    with pytest.raises(ufkit.PlacementError):
        Y + x
    with pytest.raises(TypeError, match=r"Call numpy\(\)"):
        np.sqrt(x)


def test_operators_bind_late_and_ignore_other_plugins_names(python, test_plugins):
    script = """
        import ufkit
        x = ufkit.asarray([1], "h")
        print("libarithmetic" in open("/proc/self/maps").read(), ufkit.add.plugin, (x + x).dtype)
    """
    assert python(script, UFKIT_PLUGIN_PATH=test_plugins) == "False ops int16"


def test_ufuncs_named_as_builtins_can_be_imported():
    from ufkit import abs, add, divmod, pow

    assert (abs(-2), add(1, 2), divmod(7, 2), pow(2, 3)) == (2, 3, (3, 1), 8)
    assert {"abs", "add", "divmod", "pow"} <= set(dir(ufkit))


def test_in_looks_at_every_element(device):
    x = ufkit.asarray(X, device=device)
    assert (4 in x, 3 in x, 3 in x[:0]) == (True, False, False)
