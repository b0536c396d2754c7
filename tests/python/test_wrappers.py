"""Subclasses, masked arrays, pandas, xarray, and `__array_ufunc__` in general."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import ufkit


class Tagged(np.ndarray):
    def __array_finalize__(self, model):
        self.tag = getattr(model, "tag", None)


class Outranking(np.ndarray):
    __array_priority__ = 5


def test_a_subclass_keeps_its_type_and_attributes(ops):
    x = np.array([2.0, 8.0]).view(Tagged)
    x.tag = "metres"
    for y in (ufkit.log2(x), ops.add(np.ones(2), x), *ops.frexp(x), ufkit.vecdot(x, x)):
        assert (type(y), y.tag) == (Tagged, "metres")
    assert type(ufkit.log2(x, subok=False)) is np.ndarray
    assert type(ops.add(x, x.view(Outranking))) is Outranking
    out = np.empty(2)
    assert ufkit.log2(x, out=out) is out


def test_masks_are_kept_and_joined(ops):
    x = np.ma.array([1.0, 2, 4], mask=[1, 0, 0], fill_value=-5)
    y = ufkit.log2(x)
    assert (y.tolist(), y.fill_value) == ([None, 1, 2], -5)
    assert ops.add(np.ma.array([[0.0], [1]], mask=[[0], [1]]), x).tolist() == [[None, 2, 4], [None] * 3]
    assert ops.add(np.ones(3), x).tolist() == [None, 3, 5]
    assert ops.frexp(x)[1].tolist() == [None, 2, 3]
    assert ufkit.log(np.ma.masked) is np.ma.masked
    out = np.ma.zeros(3)
    assert ufkit.log2(x, out=out) is out
    assert out.tolist() == [None, 1, 2]


def test_a_mask_that_would_be_lost_is_refused(ops):
    x = np.ma.array([[1.0, 2]], mask=[[1, 0]])
    with pytest.raises(TypeError, match="cannot honour a mask"):
        ufkit.vecdot(x, x)
    with pytest.raises(TypeError, match="masked array cannot be mixed"):
        ops.add(ufkit.ones(2), x)
    with pytest.raises(TypeError, match="has no mask"):
        ufkit.asarray(x)
    with pytest.raises(TypeError, match="masked array cannot be mixed"):
        ufkit.log(x, out=ufkit.ones((1, 2)))
    with pytest.raises(TypeError, match="has no mask"):
        ufkit.ones((1, 2))[:] = x
    assert ufkit.vecdot(np.ma.ones((1, 2)), [1, 2]).tolist() == [3]
    assert ufkit.vecdot([[1, 1]], [1, 2], out=np.ma.masked_all(1)).tolist() == [3]


def test_an_array_wrap_from_before_numpy_2_works():
    class Older(np.ndarray):
        def __array_wrap__(self, result, context=None):
            return result.tolist()

    assert ufkit.log2(np.array([8.0]).view(Older)) == [3]


class Recorder:
    def __init__(self, log, answer=NotImplemented):
        self.log, self.answer = log, answer

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        self.log.append((type(self), ufunc, method, inputs, keywords))
        return self.answer


class Derived(Recorder):
    pass


class Unrelated:
    __init__, __array_ufunc__ = Recorder.__init__, Recorder.__array_ufunc__


def test_overrides_go_subclasses_first_and_then_from_the_left(ops):
    log = []
    base, other, derived = Recorder(log), Unrelated(log), Derived(log)
    with pytest.raises(TypeError, match="Derived and Recorder and Unrelated declined"):
        ops.add(base, other, derived, casting="no")
    assert [entry[0] for entry in log] == [Derived, Recorder, Unrelated]
    assert log[0][1:] == (ops.add, "__call__", (base, other), {"casting": "no", "out": (derived,)})
    assert ops.add(1, 2, where=Recorder(log, "taken")) == "taken"


def test_an_override_of_none_refuses():
    with pytest.raises(TypeError, match="is None"):
        ufkit.log(type("Aloof", (), {"__array_ufunc__": None})())


def test_a_subclass_may_defer_to_ndarrays_override():
    class Doubling(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
            return 2 * super().__array_ufunc__(ufunc, method, *map(np.asarray, inputs), **keywords)

    assert_array_equal(ufkit.log2(np.array([8.0]).view(Doubling)), [6])


def test_pandas_keeps_its_labels_and_aligns(ops):
    series = pd.Series([2.0, 8.0], index=["a", "b"], name="size")
    pd.testing.assert_series_equal(ufkit.log2(series), np.log2(series))
    pd.testing.assert_frame_equal(ufkit.log2(series.to_frame()), np.log2(series.to_frame()))
    pd.testing.assert_index_equal(ufkit.log2(pd.Index([2.0, 8.0])), pd.Index([1.0, 3.0]))
    pd.testing.assert_series_equal(ops.hypot(series, series[::-1]), np.hypot(series, series[::-1]))
    pd.testing.assert_series_equal(ops.frexp(series)[1], np.frexp(series)[1])
    assert ufkit.log2(pd.Series([8, None], dtype="Float64")).tolist() == [3, pd.NA]


def test_pandas_runs_our_function_and_not_its_operator_of_that_name(ops):
    assert ops.add(pd.Series(np.float32([1])), pd.Series(np.int8([1])), dtype="d").dtype == np.float64
    assert (
        ops.add(pd.Series(np.int16([1])), pd.Series(np.int16([1]))).dtype == np.int64
    )  # it has no int16 loop


def test_pandas_takes_only_the_gufuncs_that_it_gets_right(science):
    series = pd.Series([2.0, 8.0], index=["a", "b"])
    assert ufkit.vecdot(series, series[::-1]) == 68
    assert science.rolling_mean(series, np.int32(2)).to_dict() == {"a": 2, "b": 5}
    frame = series.to_frame()
    for call in [
        lambda: ufkit.matmul(frame, frame.T),
        lambda: science.quantile_grid(series, k=2),
        lambda: ufkit.vecdot(series, series.astype("Float64")),
    ]:
        with pytest.raises(TypeError, match="to_numpy"):
            call()


def test_xarray_keeps_its_dimensions_and_broadcasts_by_name(ops, science):
    x = xr.DataArray([3.0, 6.0], coords={"x": [10, 20]}, name="size")
    y = xr.DataArray([4.0, 8.0, 16.0], dims="y")
    xr.testing.assert_allclose(ops.hypot(x, y), np.hypot(x, y))
    xr.testing.assert_identical(ops.frexp(x)[1], np.frexp(x)[1])
    xr.testing.assert_allclose(ufkit.log(x.to_dataset()), np.log(x.to_dataset()))
    assert science.kepler_solve(x, 0.1, max_iter=1, errors="ignore")[2].values.tolist() == [1, 1]
    dots = xr.apply_ufunc(ufkit.vecdot, x * y, y, input_core_dims=[["y"], ["y"]])
    assert dots.sel(x=10) == 3 * 336
