"""JAX's arrays, on its default device."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import ufkit


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "complex64"])
def test_an_array_gives_an_array(dtype):
    x = jnp.array([[1, 2], [4, 8]], dtype)
    y = ufkit.log2(x)
    assert isinstance(y, jax.Array)
    assert (y.dtype, y.device, y.tolist()) == (x.dtype, x.device, [[0, 1], [2, 3]])
    assert (ufkit.log2(x[1, 1]).shape, ufkit.log2(x[:0]).shape) == ((), (0, 2))


def test_several_outputs_and_mixed_layouts(ops):
    assert [part.tolist() for part in ops.frexp(jnp.array([40, 0.75]))] == [[0.625, 0.75], [6, 0]]
    with jax.default_device(jax.devices("cpu")[0]):
        assert ops.add(jnp.zeros(1), np.float32([[1, 2], [3, 4]]).T).tolist() == [[1, 3], [2, 4]]


def test_jax_narrows_to_32_bits_unless_told_not_to_but_no_integer_wraps(ops):
    assert ops.add(jnp.array([1], "int32"), 1).tolist() == [2]
    with pytest.raises(OverflowError, match="jax_enable_x64"):
        ops.add(jnp.array([2**31 - 1], "int32"), 1)
    assert ufkit.log2(jnp.array([8], "int32")).dtype == jnp.float32
    with jax.enable_x64(True):
        assert ufkit.log2(jnp.array([8], "int32")).dtype == jnp.float64


def test_an_array_is_never_written():
    x = jnp.ones(2)
    with pytest.raises(TypeError, match="immutable"):
        ufkit.log(x, out=x)
    with pytest.raises(ValueError, match="read-only"):
        ufkit.asarray(x).fill(0)


def test_a_tracer_is_refused_with_a_remedy_that_works():
    with pytest.raises(TypeError, match="pure_callback"):
        jax.jit(lambda x: ufkit.log2(x))(jnp.ones(2))
    traced = jax.jit(lambda x: jax.pure_callback(ufkit.log2, x, x))
    assert traced(jnp.array([8.0])).tolist() == [3]


def test_methods_give_jax_arrays_and_never_write_to_one():
    x = jnp.arange(6.0).reshape(2, 3)
    results = [
        ufkit.add.reduce(x, 1),
        ufkit.add.accumulate(x, 1),
        ufkit.add.reduceat(x[0], jnp.array([0, 2])),
    ]
    assert all(isinstance(result, jax.Array) for result in results)
    assert [result.tolist() for result in results] == [[3, 12], [[0, 1, 3], [3, 7, 12]], [1, 2]]
    with pytest.raises(TypeError, match="immutable"):
        ufkit.add.at(x, 0, 1)
