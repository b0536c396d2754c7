"""DLPack and the CUDA Array Interface, with producers that offer nothing else. Each wraps a real array."""

import gc
import time
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ufkit


class Versioned:
    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **keywords):
        self.capsule = self.array.__dlpack__(**keywords)
        return self.capsule


class Legacy(Versioned):
    def __dlpack__(self, stream=None):
        return super().__dlpack__(stream=stream)


class CudaInterface:
    """It describes its array without touching a stream, so that any ordering is the consumer's."""

    def __init__(self, array, **changes):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__ | changes


def slow_sixteens(queue):
    """An array whose queue has yet to finish it. The emulator runs nothing until something waits."""
    size = 100 if "Emulator" in ufkit.devices()[1].name else 1 << 26
    return ufkit.log2(ufkit.full(size, 65536, "f", queue=queue))


@pytest.mark.parametrize(
    ("producer", "name"), [(Versioned, "used_dltensor_versioned"), (Legacy, "used_dltensor")]
)
def test_dlpack_is_read_and_written_in_place_and_released(producer, name):
    values = np.array([[2.0, 4], [8, 16]])
    x = producer(values.T[::-1])
    assert_array_equal(ufkit.log2(x), [[2, 4], [1, 3]])
    assert ufkit.log2(x, out=x) is x
    assert_array_equal(values, [[1, 2], [3, 4]])
    assert f'"{name}"' in repr(x.capsule)
    reference = weakref.ref(x.array)
    del x.array
    assert reference() is None


def test_dlpack_outputs_that_would_not_see_the_result_are_refused():
    values = np.ones(2)
    with pytest.raises(ValueError, match="only a copy"):
        ufkit.log(values, out=Versioned(ufkit.asarray(values)[::-1]))
    values.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        ufkit.log(values, out=Versioned(values))


def test_a_producer_that_breaks_the_protocol_gets_an_error():
    x = Versioned(np.ones(1))
    ufkit.log(x)
    x.__dlpack__ = lambda **_: x.capsule
    with pytest.raises(TypeError, match="no unused DLPack capsule"):
        ufkit.log(x)
    x.__dlpack_device__ = lambda: (10, 0)
    with pytest.raises(ufkit.PlacementError, match="neither the cpu nor CUDA"):
        ufkit.log(x)


@pytest.mark.parametrize("dtype", "?bBhHiIlLefdFD")
def test_export_by_dlpack_shares_memory(dtype):
    x = ufkit.ones((2, 3), dtype).T[::2]
    for view in (np.from_dlpack(x), np.from_dlpack(Legacy(x))):
        assert (view.dtype, view.strides) == (x.dtype, x.strides)
        assert np.shares_memory(view, x.numpy())


def test_export_by_dlpack_copies_what_it_cannot_share():
    source = np.arange(3.0)
    backwards = ufkit.asarray(source)[::-1]
    assert np.from_dlpack(backwards).strides == (8,)
    with pytest.raises(BufferError, match="negative stride"):
        np.from_dlpack(backwards, copy=False)
    assert not np.shares_memory(np.from_dlpack(ufkit.asarray(source), copy=True), source)
    source.flags.writeable = False
    assert not np.from_dlpack(ufkit.asarray(source)).flags.writeable
    assert not np.shares_memory(np.from_dlpack(Legacy(ufkit.asarray(source))), source)
    with pytest.raises(BufferError, match="longdouble"):
        np.from_dlpack(ufkit.ones(1, "g"))


def test_an_unused_capsule_releases_its_array():
    source = np.ones(1)
    reference, capsule = weakref.ref(source), ufkit.asarray(source).__dlpack__()
    del source
    assert reference() is not None
    del capsule
    assert reference() is None


def test_a_host_array_has_no_cuda_interface():
    assert not hasattr(ufkit.ones(1), "__cuda_array_interface__")


@pytest.mark.parametrize("producer", [Versioned, Legacy, CudaInterface])
def test_cuda_imports_wait_for_their_producer(gpu, producer):
    y = ufkit.log2(producer(slow_sixteens(ufkit.Queue("cuda"))[1::2]))
    assert (type(y), y.queue) == (ufkit.Array, ufkit.Queue.of("cuda"))
    assert (y.numpy() == 4).all()


@pytest.mark.parametrize("producer", [Versioned, CudaInterface])
def test_cuda_producers_of_outputs_wait_for_us(gpu, producer):
    x = slow_sixteens(ufkit.Queue("cuda"))
    ufkit.log2(x.copy(), out=producer(x))
    assert (x.numpy() == 4).all()


def test_cuda_asarray_stays_on_the_producers_stream(gpu):
    x = slow_sixteens(ufkit.Queue("cuda"))
    shared = ufkit.asarray(CudaInterface(x))
    ufkit.log2(shared, out=shared)
    assert (x.numpy() == 4).all()


@pytest.mark.parametrize("producer", [Versioned, CudaInterface])
def test_cuda_managed_memory_of_any_gpu(gpu, producer):
    x = ufkit.full(2, 16.0, device=ufkit.devices()[-1], memory="managed")
    assert ufkit.log2(producer(x)).tolist() == [4, 4]


def test_cuda_interface_without_a_stream_means_the_default_one(gpu):
    x = slow_sixteens(ufkit.Queue.borrow("cuda", 0))
    assert (ufkit.log2(CudaInterface(x, stream=None)).numpy() == 4).all()


def test_cuda_interface_finds_the_device_from_the_pointer(gpu):
    last = ufkit.devices()[-1].device
    assert ufkit.log(CudaInterface(ufkit.ones(2, device=last))).device == last
    assert ufkit.log(CudaInterface(ufkit.ones((0, 2), device="cuda"))).shape == (0, 2)


def test_cuda_interface_refusals(gpu):
    x, host = ufkit.ones(2, device="cuda"), np.ones(2)
    for changes, kind, words in [
        ({"data": (host.ctypes.data, False)}, ufkit.PlacementError, "plain host memory"),
        ({"data": (x.__cuda_array_interface__["data"][0], True)}, ValueError, "read-only"),
        ({"mask": x}, TypeError, "mask"),
        ({"typestr": ">f8"}, TypeError, "byte order"),
        ({"shape": None}, TypeError, "has no shape"),
    ]:
        with pytest.raises(kind, match=words):
            ufkit.log(x, out=CudaInterface(x, **changes))


def test_cuda_imports_are_held_until_the_work_ends_and_no_longer(gpu):
    x = CudaInterface(slow_sixteens(ufkit.Queue("cuda")))
    reference = weakref.ref(x)
    y = ufkit.log2(x)
    del x
    gc.collect()
    assert reference() is not None or "Emulator" not in ufkit.devices()[1].name
    assert (y.numpy() == 4).all()
    ufkit.Queue.of("cuda").synchronize()
    for _ in range(3000):
        if reference() is not None:
            time.sleep(0.01)
    assert reference() is None


def test_cuda_export_orders_the_consumers_stream(gpu):
    x, consumer = slow_sixteens(ufkit.Queue("cuda")), ufkit.Queue("cuda")
    unordered = Versioned(x)
    unordered.__dlpack__ = lambda **_: x.__dlpack__(stream=-1)
    view = ufkit.asarray(unordered, queue=consumer)
    capsule = x.__dlpack__(stream=consumer.stream)
    assert (view.numpy() == 16).all()
    del capsule


def test_cuda_memory_is_not_reused_while_the_default_stream_reads_it(gpu):
    x = slow_sixteens(ufkit.Queue("cuda"))
    queue, description = x.queue, x.__cuda_array_interface__ | {"stream": None}
    alias = ufkit.asarray(type("Bare", (), {"__cuda_array_interface__": description})())
    y = ufkit.log2(alias.to_device(ufkit.Queue.borrow("cuda", 0)))
    del x
    ufkit.zeros(y.shape, "f", queue=queue).numpy()
    assert (y.numpy() == 4).all()


def test_cuda_export_to_the_host_is_a_copy(gpu):
    x = ufkit.asarray([1, 2], device="cuda")
    assert np.from_dlpack(x, device="cpu").tolist() == [1, 2]
    with pytest.raises(BufferError, match="another device"):
        np.from_dlpack(x, device="cpu", copy=False)


def test_cuda_libraries_with_a_current_stream_get_the_work_and_make_the_result(gpu, monkeypatch):
    """The path of CuPy and PyTorch, with ufkit's own arrays behind it, so that it runs on the emulator."""
    from ufkit import _libraries

    current = ufkit.Queue("cuda")
    kind = type("Streamed", (Versioned,), {})

    def empty(shape, strides, dtype, index):
        made = ufkit.zeros(shape, dtype, queue=current, order="C" if strides is None else "F")
        return kind(made), made.__cuda_array_interface__["data"][0]

    library = _libraries.Library(
        on_host=False,
        capsule=lambda x: x.array.__dlpack__(stream=-1),
        current_stream=lambda index: (current.stream, current),
        empty=empty,
    )
    monkeypatch.setattr(_libraries, "library_of", lambda asked: library if asked is kind else None)
    x = kind(slow_sixteens(current).reshape(2, -1).T)
    for y in (ufkit.log2(x), ufkit.log2(x, queue=ufkit.Queue("cuda"))):
        assert (type(y), y.array.strides) == (kind, x.array.strides)
        assert (y.array.numpy() == 4).all()
    assert ufkit.asarray(x).queue == current
    assert type(ufkit.log2(x, device="cpu")) is np.ndarray
