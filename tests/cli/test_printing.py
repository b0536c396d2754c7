"""The result as text."""

import json

import numpy as np
import pytest


def printed(ufkit, array):
    np.save("x.npy", array)
    return ufkit("run", *ufkit.identity("x.npy", array.dtype)).stdout


def printed_numbers(ufkit, array):
    return printed(ufkit, array).split("\n", 1)[1].strip("[]\n").replace(",", " ").split()


@pytest.mark.parametrize(
    ("array", "text"),
    [
        (np.float32(0.1), "float32 ()\n0.1\n"),
        (np.zeros((0, 3)), "float64 (0, 3)\n[]\n"),
        (np.array([True, False]), "bool (2,)\n[true, false]\n"),
        (np.array([2**64 - 1, 0], "L"), "uint64 (2,)\n[18446744073709551615, 0]\n"),
        (np.array([np.nan, -np.inf, 1e16, 1e-5, 100]), "float64 (5,)\n[nan, -inf, 1e+16, 1e-05, 100.0]\n"),
        (np.array([0.1 - 0.2j, 3j], "F"), "complex64 (2,)\n[0.1-0.2j, 0.0+3.0j]\n"),
        (np.array([[1, -128], [30, 4]], "b").T, "int8 (2, 2)\n[[   1,   30],\n [-128,    4]]\n"),
        (np.arange(4).reshape(2, 2, 1), "int64 (2, 2, 1)\n[[[0],\n  [1]],\n\n [[2],\n  [3]]]\n"),
        (np.arange(1001), "int64 (1001,)\n[0, 1, 2, ..., 998, 999, 1000]\n"),
    ],
)
def test_layout(ufkit, array, text):
    assert printed(ufkit, array) == text


def test_a_negative_zero(ufkit):
    assert ufkit("run", "add", "-0.0", "-0.0").stdout == "float64 ()\n-0.0\n"


def test_each_output_is_printed(ufkit, device):
    text = ufkit("run", "frexp", "[40, 0.75]", "--device", device).stdout
    assert text == "float64 (2,)\n[0.625, 0.75]\nint32 (2,)\n[6, 0]\n"


@pytest.mark.parametrize("shape", [(40, 50), (2, 600), (7, 3, 100)])
def test_a_large_array_is_summarised_as_numpy_does(ufkit, shape):
    x = np.arange(np.prod(shape)).reshape(shape)
    assert printed(ufkit, x) == f"int64 {shape}\n{np.array2string(x, separator=', ')}\n"


def test_many_short_axes_are_summarised_too(ufkit):
    text = printed(ufkit, np.arange(2**14).reshape((2,) * 14))
    assert text.splitlines()[1:] == ["[0, 1, 2, ..., 16381, 16382, 16383]"]


def test_long_rows_wrap_and_read_back_as_json(ufkit):
    x = np.random.default_rng(4).normal(size=(2, 500))
    values = printed(ufkit, x).split("\n", 1)[1]
    assert max(map(len, values.splitlines())) <= 100
    assert json.loads(values) == x.tolist()


@pytest.mark.parametrize("dtype", "efd")
def test_digits_are_the_shortest_that_round_trip(ufkit, dtype):
    info = np.finfo(dtype)
    patterns = np.frombuffer(np.random.default_rng(5).bytes(700 * info.bits // 8), dtype)
    powers = 2.0 ** np.arange(max(info.minexp - info.nmant, -149), min(info.maxexp, 128))
    x = np.concatenate([patterns[np.isfinite(patterns)], powers, [info.max]], dtype=dtype)
    assert printed_numbers(ufkit, x) == [repr(float(np.format_float_scientific(value))) for value in x]


def test_bfloat16_has_its_own_shortest_digits(ufkit):
    text = ufkit("run", "log2", "[8.0, 3.0, 10.0]", "--dtype", "bfloat16").stdout
    # The nearest to log2(3) and log2(10) are 1.5859375 and 3.328125, in steps of 2^-7 and 2^-6.
    assert text == "bfloat16 (3,)\n[3.0, 1.586, 3.33]\n"
