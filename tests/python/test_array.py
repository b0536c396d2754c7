"""ufkit.Array and ufkit.Queue, on each device."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays
from numpy.testing import assert_array_equal

import ufkit

VALUES = np.arange(24, dtype="f").reshape(2, 3, 4)


def test_constructors(device):
    made = [
        ufkit.zeros(2, device=device),
        ufkit.ones((2,), "b", device=device),
        ufkit.full([2], 2.5j, device=device),
    ]
    assert [(x.device, x.dtype.char, x.tolist()) for x in made] == [
        (device, "d", [0, 0]),
        (device, "b", [1, 1]),
        (device, "D", [2.5j, 2.5j]),
    ]
    x = ufkit.empty((2, 3), "bfloat16", order="F", device=device)
    assert (x.strides, x.ndim, x.size, x.itemsize, x.nbytes, x.dtype.name) == (
        (2, 4),
        2,
        6,
        2,
        12,
        "bfloat16",
    )
    assert ufkit.full((2, 2), [1, 2], device=device).tolist() == [[1, 2], [1, 2]]
    with pytest.raises(OverflowError):
        ufkit.full(1, 300, "b", device=device)


def test_like_forms_and_results_inherit_queue_and_layout(device):
    queue = ufkit.Queue(device)
    x = ufkit.asarray(VALUES.T, queue=queue)
    for y in (
        ufkit.zeros_like(x),
        ufkit.ones_like(x),
        ufkit.full_like(x, 3),
        ufkit.log(x),
        x.copy(),
        x.astype("i"),
    ):
        assert (type(y), y.queue, y.strides) == (ufkit.Array, queue, x.strides)
    assert ufkit.full_like(x, 3, "h", shape=2).tolist() == [3, 3]
    assert ufkit.empty_like(x, device="cpu").device == "cpu"
    assert ufkit.empty_like([[1, 2]], device=device).shape == (1, 2)


@given(index=arrays.basic_indices(VALUES.shape, allow_newaxis=True))
def test_indexing_is_numpys(device, index):
    x, expected = ufkit.asarray(VALUES, device=device, copy=True), VALUES.copy()
    if isinstance(expected[index], np.ndarray):
        assert_array_equal(x[index].numpy(), expected[index], strict=True)
    else:
        assert (type(x[index]), x[index]) == (np.float32, expected[index])
    x[index], expected[index] = -1, -1
    assert_array_equal(x.numpy(), expected)


@pytest.mark.parametrize("index", [2, (0, 0, 0, 0), [0], True, 1.0, np.array([0]), 2**70, (..., ...)])
def test_a_bad_index_is_an_index_error(index):
    with pytest.raises(IndexError):
        ufkit.asarray(VALUES)[index]


def test_views_and_values(device):
    x = ufkit.asarray(VALUES, device=device)
    assert_array_equal(
        x.transpose(1, 0, 2).reshape(-1, 4).T.numpy(), VALUES.transpose(1, 0, 2).reshape(-1, 4).T
    )
    assert [row.shape for row in x] == [(3, 4)] * len(x)
    one = x[1, 0, 0, ...]
    assert (one.item(), int(one), float(one), complex(one), bool(one)) == (12, 12, 12, 12, True)
    assert (f"{one:.1f}", range(20)[one.astype(int)], x.transpose(None).shape) == ("12.0", 12, (4, 3, 2))
    with pytest.raises(TypeError, match="0-d"):
        iter(one)
    with pytest.raises(ValueError, match="exactly one element"):
        bool(x)
    with pytest.raises(ufkit.CastingError):
        x.astype(int, casting="safe")


def test_calls_take_lists_and_numbers_to_the_array(device, ops):
    x = ufkit.asarray([3.0, 6.0], device=device)
    assert ops.hypot([4, 8], x).tolist() == [5, 10]
    assert ops.add(x, np.float32(1), out=x, where=[True, False]) is x
    assert x.tolist() == [4, 6]
    assert ufkit.vecdot(x, x).shape == ()


def test_asarray_shares_memory_unless_told_or_forced_to_copy():
    source = np.zeros(2)
    shared, copied, cast = ufkit.asarray(source), ufkit.asarray(source, copy=True), ufkit.asarray(source, "f")
    source[0] = 1
    assert [x[0] for x in (shared, copied, cast)] == [1, 0, 0]
    assert ufkit.asarray(shared) is shared
    assert np.shares_memory(np.asarray(shared), source)
    assert memoryview(shared).tolist() == [1, 0]
    assert ufkit.asarray([2**53 + 1, 0.0][:1], "L").item() == 2**53 + 1
    with pytest.raises(ValueError, match="copy is False"):
        ufkit.asarray(source, "f", copy=False)
    source.flags.writeable = False
    assert not ufkit.asarray(source).numpy().flags.writeable


def test_memory_lives_as_long_as_its_last_view():
    source = np.arange(3.0)
    reference = weakref.ref(source)
    view = ufkit.asarray(source)[1:].numpy()
    del source
    gc.collect()
    assert reference() is not None
    del view
    assert reference() is None


def test_copies_and_pickles_have_their_own_memory(device):
    x = ufkit.asarray([1, 2], "h", device=device)
    copies = [copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))]
    x.fill(0)
    assert [(y.tolist(), y.dtype, y.device) for y in copies] == [([1, 2], np.int16, device)] * 3


def test_repr_shows_what_numpy_would(device):
    assert (
        repr(ufkit.asarray([1.5, 2], "f", device=device))
        == f"Array([1.5, 2. ], dtype=float32, device='{device}')"
    )
    assert "shape=(0, 3)" in repr(ufkit.empty((0, 3), device=device))
    large = np.arange(7000).reshape(7, 100, 10)
    values = np.array2string(large, separator=", ", prefix="Array(")
    assert repr(ufkit.asarray(large, device=device)).startswith(f"Array({values}, shape=(7, 100, 10)")


def test_queues(device):
    queue = ufkit.Queue.of(device)
    assert (queue.device, queue, hash(queue)) == (
        device,
        ufkit.Queue.of(device),
        hash(ufkit.Queue.of(device)),
    )
    assert (ufkit.Queue(device) == queue) == (device == "cpu")
    assert ufkit.Queue.borrow(device, queue.stream) == queue != "text"
    other = ufkit.Queue(device)
    assert ufkit.log(ufkit.full(1, fill_value=2, device=queue), device=other).queue == other
    with pytest.raises(TypeError, match="one process"):
        pickle.dumps(queue)


@pytest.mark.parametrize("memory", ["pinned", "managed"])
def test_cuda_memory_kinds_are_inherited(gpu, memory):
    y = ufkit.log2(ufkit.full(2, 8.0, device="cuda", memory=memory))
    assert (y.memory, ufkit.zeros_like(y).memory) == (memory, memory)
    assert np.from_dlpack(y).tolist() == [3, 3]


def test_cuda_and_host_arrays_mix_only_when_told_where_to_run(gpu, ops):
    x, host = ufkit.ones(2, device="cuda"), np.ones(2)
    with pytest.raises(ufkit.PlacementError, match="input 0 is on cpu but input 1 is on cuda:0"):
        ops.add(host, x)
    with pytest.raises(TypeError, match=r"Call numpy\(\)"):
        np.asarray(x)
    on_gpu, on_cpu = ops.add(host, x, device="cuda"), ops.add(host, x, device="cpu")
    assert (on_gpu.device, on_gpu.tolist(), type(on_cpu), on_cpu.tolist()) == (
        "cuda:0",
        [2, 2],
        np.ndarray,
        [2, 2],
    )
