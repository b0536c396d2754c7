"""The methods on each kind of array, and with the keywords that NumPy's lack."""

import inspect

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import ufkit

X = np.arange(6).reshape(2, 3)


@pytest.fixture
def add(and_judge):
    return and_judge("add")[0]


def each_method(add, x, indices):
    return [add.reduce(x, 1), add.accumulate(x, 1), add.reduceat(x, indices, 1), add.outer(x[0], x[1])]


EXPECTED = [[3, 12], [[0, 1, 3], [3, 7, 12]], [[1, 2], [7, 5]], [[3, 4, 5], [4, 5, 6], [5, 6, 7]]]


def test_an_array_keeps_its_queue_and_lists_follow_it(add, device):
    queue = ufkit.Queue(device)
    x = ufkit.asarray(X, queue=queue)
    for indices in ([0, 2], np.array([0, 2]), ufkit.asarray([0, 2], device=device)):
        results = each_method(add, x, indices)
        assert [(result.tolist(), result.queue) for result in results] == [(one, queue) for one in EXPECTED]
    assert add.reduce(x, None, where=[True, False, True], initial=x[1, 2, ...]).item() == 15
    out = ufkit.empty(3, "f", device=device)
    assert add.reduce(X.tolist(), out=out) is out
    assert out.tolist() == [3, 5, 7]


def test_at_takes_indices_and_masks_from_either_device(add, device):
    x = ufkit.zeros((2, 3), "i", device=device)
    add.at(x, (..., ufkit.asarray([0, 0, 2], device=device)), [[1], [10]])
    add.at(x, ufkit.asarray(X > 4, device=device), -20)
    add.at(x, (np.array([0, 0]), 1), 3)
    with pytest.raises(IndexError, match="2"):
        add.at(x, [0, 2], 1)
    assert x.tolist() == [[2, 6, 1], [20, 0, -10]]


def test_operands_on_two_devices_need_a_keyword(add, gpu):
    x = ufkit.asarray(X, device="cuda")
    with pytest.raises(ufkit.PlacementError):
        add.reduce(x, out=np.empty(3))
    assert_array_equal(add.reduce(x, out=np.empty(3), device="cuda"), [3, 5, 7])


def test_parameters_and_errors_reach_the_loop(folds):
    divisors = np.int32([8, 2, 0])
    with pytest.raises(ufkit.SignalledError):
        folds.quotient.reduce(divisors)
    keywords = {"errors": "ignore", "fallback": 7}
    assert folds.quotient.reduce(divisors, **keywords) == 7
    assert folds.quotient.accumulate(divisors, **keywords).tolist() == [8, 4, 7]
    assert folds.quotient.reduceat(divisors, [0, 1], **keywords).tolist() == [8, 7]
    assert folds.quotient.outer(divisors[0], divisors, **keywords).tolist() == [1, 4, 7]
    folds.quotient.at(divisors, [0, 1], divisors[1:], **keywords)
    assert divisors.tolist() == [4, 7, 0]
    with pytest.raises(TypeError, match=r"add.reduce: there is no keyword .keepdim.*keepdims"):
        ufkit.add.reduce(X, keepdim=True)


def test_help_shows_the_arguments():
    for name in ("reduce", "accumulate", "reduceat", "at"):
        assert {"errors", "device", "queue"} < set(inspect.signature(getattr(ufkit.add, name)).parameters)


def test_a_subclass_keeps_its_type():
    class Tagged(np.ndarray):
        pass

    results = each_method(ufkit.add, X.view(Tagged), [0, 2])
    assert [(type(result), result.tolist()) for result in results] == [(Tagged, one) for one in EXPECTED]
    assert type(ufkit.add.reduce(X.view(Tagged), None)) is type(np.add.reduce(X.view(Tagged), None))
    assert type(ufkit.add.reduce(X.view(Tagged), out=np.empty(3))) is np.ndarray


def test_masks_are_honoured_or_refused():
    x = np.ma.array([1, 2, 3], mask=[0, 1, 0])
    assert ufkit.add.outer(x, [10, 20]).tolist() == [[11, 21], [None, None], [13, 23]]
    assert ufkit.add.outer([10, 20], x).tolist() == [[11, None, 13], [21, None, 23]]
    for use in (
        lambda: ufkit.add.reduce(x),
        lambda: ufkit.add.accumulate(x),
        lambda: ufkit.add.reduceat([1, 2, 3, 4], x),
        lambda: ufkit.add.at(np.zeros(3), [0, 1, 2], x),
        lambda: ufkit.add.at(np.zeros(4), x, 1),
    ):
        with pytest.raises(TypeError, match="masked elements"):
            use()
    ufkit.add.at(x, [0, 1], 5)
    assert x.tolist() == [6, None, 3]
    assert ufkit.add.reduce(X, out=x).tolist() == [3, 5, 7]


def test_an_override_gets_what_numpy_would_give_it():
    class Spy:
        def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
            return method, inputs, keywords

    spy = Spy()
    for use in (
        lambda add: add.reduce(spy, 1, None, None, True, 3, True),
        lambda add: add.reduce([1], out=spy),
        lambda add: add.reduce([1], where=spy),
        lambda add: add.accumulate(spy),
        lambda add: add.reduceat([1], spy, -1),
        lambda add: add.outer(1, spy, dtype="f"),
        lambda add: add.at([1], 0, spy),
    ):
        assert use(ufkit.add) == use(np.add)


def test_pandas():
    series = pd.Series([1, 2, 3], index=list("abc"))
    assert ufkit.add.reduce(series) == 6
    pd.testing.assert_series_equal(ufkit.add.accumulate(series), series.cumsum())
    assert ufkit.add.reduce(pd.DataFrame(X)).tolist() == [3, 5, 7]
