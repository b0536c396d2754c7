"""Small calls, each standing for a kind of fault that array libraries have had."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ufkit

INF, NAN = math.inf, math.nan
complexes = pytest.mark.parametrize("dtype", "FD")


def same(result, values, dtype):
    assert_array_equal(result, np.array(values, dtype), strict=True)


@pytest.mark.parametrize("dtype", "bhil")
def test_integer_division_never_traps(dtype, device):
    least = np.iinfo(dtype).min
    a, b = np.array([9, -9, least, -7], dtype), np.array([0, 0, -1, 3], dtype)
    same(ufkit.floor_divide(a, b, device=device), [0, 0, least, -3], dtype)
    same(ufkit.remainder(a, b, device=device), [0, 0, 0, 2], dtype)
    same(ufkit.fmod(a, b, device=device), [0, 0, 0, -1], dtype)


def test_a_floored_quotient_is_exact_to_the_last_whole_number(device):
    for dtype, digits in {"f": 24, "d": 53}.items():
        random = np.random.default_rng(digits)
        a = (random.integers(2 ** (digits - 1), 2**digits, 1000) * 2).astype(dtype)
        b = random.choice([-7, -5, -3, 3, 5, 7], 1000).astype(dtype)
        quotients, remainders = ufkit.divmod(a, b, device=device)
        expected = [divmod(int(x), int(y)) for x, y in zip(a, b, strict=True)]
        assert list(zip(quotients.tolist(), remainders.tolist(), strict=True)) == expected


@pytest.mark.parametrize("dtype", "efd")
def test_nan_in_either_place(dtype, device):
    x = np.array([NAN, 3], dtype)
    for name, expected in {"maximum": NAN, "minimum": NAN, "fmax": 3, "fmin": 3}.items():
        same(ufkit.ufunc(name)(x, x[::-1], device=device), [expected] * 2, dtype)


def test_integers_compare_exactly(device):
    same(ufkit.greater(np.uint64([2**53 + 1]), np.int64([2**53]), device=device), [True], "?")
    same(ufkit.greater(np.uint64([5]), -3, device=device), [True], "?")
    same(ufkit.less(np.int8([7]), 1000, device=device), [True], "?")


def test_a_weak_scalar_keeps_the_arrays_type(device):
    same(ufkit.power(np.float32([1.5]), 2, device=device), [2.25], "f")
    with pytest.raises(OverflowError, match="1000 does not fit int8"):
        ufkit.add(np.int8([7]), 1000, device=device)


def test_out_does_not_widen_the_loop(device):
    same(ufkit.add(np.int8([100]), np.int8([100]), out=np.zeros(1, "l"), device=device), [-56], "l")


def test_one_output_given_and_one_made(device):
    given = np.zeros(2)
    mantissas, exponents = ufkit.frexp([40, 0.75], out=(given, None), device=device)
    assert mantissas is given
    same(given, [0.625, 0.75], "d")
    same(exponents, [6, 0], "i")


def test_a_product_is_rounded_before_it_is_used(device):
    a, b = np.float32([1 + 2**-12]), np.float32([1 + 2**-11])
    same(ufkit.subtract(ufkit.multiply(a, a, device=device), b, device=device), [0], "f")


@complexes
def test_complex_identities_hold_exactly(dtype, device):
    z = np.random.default_rng(1).normal(size=(2, 1000, 2)).view("D")[..., 0].astype(dtype)
    assert not ufkit.multiply(z, z.conj(), device=device).imag.any()
    same(ufkit.multiply(z[0], z[1], device=device), ufkit.multiply(z[1], z[0], device=device), dtype)
    same(ufkit.divide(z, z, device=device), np.ones(z.shape), dtype)
    limits = np.finfo(dtype)
    lopsided = np.array(
        [complex(limits.max / 64, limits.tiny), complex(limits.tiny, -limits.max / 64)], dtype
    )
    same(ufkit.multiply(lopsided, 1, device=device), lopsided, dtype)
    same(ufkit.divide(lopsided, 1, device=device), lopsided, dtype)


@complexes
def test_complex_arithmetic_at_the_ends_of_the_range(dtype, device):
    limits = np.finfo(dtype)
    huge, tiny = 2.0 ** (limits.maxexp - 3), float(limits.smallest_subnormal)
    for size in (huge, tiny):
        z = np.array([complex(3 * size, 4 * size)], dtype)
        same(ufkit.absolute(z, device=device), [5 * size], dtype.lower())
        same(ufkit.divide(z, complex(2 * size, size), device=device), [2 + 1j], dtype)
        same(ufkit.sign(z, device=device), [0.6 + 0.8j], dtype)
    # 3 * 3 * huge overflows, though the product does not.
    z = np.array([complex(3 * huge, 1.25 * huge)], dtype)
    same(ufkit.multiply(z, 3 + 1.25j, device=device), [complex(7.4375 * huge, 7.5 * huge)], dtype)
    z = np.array([complex(huge, huge)], dtype)
    same(ufkit.multiply(z, z, device=device), [complex(0, INF)], dtype)


@complexes
def test_complex_infinities_follow_annex_g(dtype, device):
    limits = np.finfo(dtype)
    parts = [0, -0.0, 1, -2, limits.max, -limits.smallest_subnormal, INF, -INF, NAN]
    z = np.array([complex(*pair) for pair in itertools.product(parts, parts)], dtype)
    infinite, finite = z[np.isinf(z)], z[np.isfinite(z)]
    nonzero = np.concatenate([infinite, finite[finite != 0]])

    def table(ufunc, rows, columns):
        return ufunc(rows[:, None], columns, device=device)

    assert np.isinf(table(ufkit.multiply, infinite, nonzero)).all()
    assert np.isinf(table(ufkit.multiply, nonzero, infinite)).all()
    assert np.isinf(table(ufkit.divide, infinite, finite)).all()
    assert np.isinf(table(ufkit.divide, nonzero, z[z == 0])).all()
    assert (table(ufkit.divide, finite, infinite) == 0).all()
    assert not np.isinf(table(ufkit.divide, infinite, infinite)).any()
    assert (ufkit.absolute(infinite, device=device) == INF).all()


@pytest.mark.parametrize("name", ["multiply", "divide"])
def test_ordinary_complex_infinities_are_numpys(name, device):
    z = np.array([0, 1, -2, 1j, 1 + 1j, INF, -INF, complex(0, INF), complex(INF, 1), complex(NAN, NAN)])
    results, expected = ufkit.ufunc(name)(z[:, None], z, device=device), getattr(np, name)(z[:, None], z)
    assert_array_equal(results.real, expected.real)
    assert_array_equal(results.imag, expected.imag)
