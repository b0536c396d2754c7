"""Named values of the plugins `exponential` and `power`: special, exact, and hard to compute."""

import itertools
import math

import numpy as np
import pytest

import ufkit

INF, NAN, PI = math.inf, math.nan, math.pi
reals = pytest.mark.parametrize("real", "efd")
complexes = pytest.mark.parametrize("kind", "FD")


@pytest.fixture
def call(device):
    def run(name, dtype, *inputs, **keywords):
        return ufkit.ufunc(name)(*(np.array(x, dtype) for x in inputs), device=device, **keywords)

    return run


def assert_same(results, expected, ulp=0):
    """Compares part by part. Zeros, infinities and NaN must match exactly, but for the sign of a NaN."""
    expected = np.array(expected, results.dtype)
    for got, want in [(results.real, expected.real), (results.imag, expected.imag)]:
        np.testing.assert_allclose(got, want, rtol=ulp * np.finfo(got.dtype).eps, atol=0)
        np.testing.assert_array_equal(np.signbit(got[want == 0]), np.signbit(want[want == 0]))


# The results for +0, -0, +inf, -inf and NaN.
REAL_SPECIAL_VALUES = {
    "exp": [1, 1, INF, 0, NAN],
    "exp2": [1, 1, INF, 0, NAN],
    "expm1": [0, -0.0, INF, -1, NAN],
    "log1p": [0, -0.0, INF, NAN, NAN],
    "sqrt": [0, -0.0, INF, NAN, NAN],
    "cbrt": [0, -0.0, INF, -INF, NAN],
    "square": [0, 0, INF, INF, NAN],
    "reciprocal": [INF, -INF, 0, -0.0, NAN],
}


@reals
@pytest.mark.parametrize("name", REAL_SPECIAL_VALUES)
def test_real_special_values(call, name, real):
    assert_same(call(name, real, [0, -0.0, INF, -INF, NAN]), REAL_SPECIAL_VALUES[name])


@reals
def test_ends_of_the_range(call, real):
    info = np.finfo(real)
    tiny = [info.smallest_subnormal, -3 * info.smallest_subnormal, info.smallest_normal]
    assert_same(call("expm1", real, tiny), tiny)
    assert_same(call("log1p", real, [*tiny, -1, -1 - info.eps]), [*tiny, -INF, NAN])
    assert_same(call("exp", real, [info.max, info.min, math.log(tiny[0])]), [INF, 0, tiny[0]])


@reals
def test_powers_of_two_are_exact(call, real):
    info = np.finfo(real)
    k = np.arange(info.minexp - info.nmant, info.maxexp)
    assert_same(call("exp2", real, k), np.ldexp(1.0, k))
    assert_same(call("power", real, 2, k), np.ldexp(1.0, k))
    assert_same(call("exp2", real, [k[0] - 1, k[-1] + 1]), [0, INF])


@reals
def test_powers_and_roots_that_the_type_holds_are_exact(call, real):
    limit = 2 ** (np.finfo(real).nmant + 1)
    base, n, power = np.array(
        [(b, n, b**n) for b in range(-300, 300) for n in range(54) if abs(b**n) < limit]
    ).T
    assert_same(call("power", real, base, n), power)
    assert_same(call("cbrt", real, power[n == 3]), base[n == 3])
    assert_same(call("power", real, power[n == 4], 0.25), abs(base[n == 4]))


@pytest.mark.parametrize("real", "fd")
def test_power_is_as_good_as_square_and_sqrt(call, real):
    x = np.exp(np.random.default_rng(0).uniform(-40, 40, 10_000)).astype(real)
    assert_same(call("power", real, x, 1), x)
    assert_same(call("power", real, -x, 2), x * x)
    assert_same(call("power", real, x, 0.5), np.sqrt(x))


# C99, F.9.4.4.
POWER_SPECIAL_VALUES = [
    *[(x, y, 1) for x in (0, -0.0, -3, INF, -INF, NAN) for y in (0, -0.0)],
    *[(1, y, 1) for y in (-2.5, INF, -INF, NAN)],
    *[(-1, INF, 1), (-1, -INF, 1), (-1, NAN, NAN), (2, NAN, NAN), (0, NAN, NAN), (NAN, 2, NAN)],
    *[(0, -3, INF), (-0.0, -3, -INF), (-0.0, -2, INF), (-0.0, -0.5, INF), (-0.0, -INF, INF)],
    *[(0, 3, 0), (-0.0, 3, -0.0), (-0.0, 2, 0), (-0.0, 0.5, 0), (-0.0, INF, 0)],
    *[(-0.5, -INF, INF), (-2, -INF, 0), (-0.5, INF, 0), (-2, INF, INF)],
    *[(-INF, -3, -0.0), (-INF, -2, 0), (-INF, 3, -INF), (-INF, 2, INF), (-INF, 0.5, INF)],
    *[(INF, -0.5, 0), (INF, 0.25, INF), (-4, 0.5, NAN), (-8, 1 / 3, NAN)],
    *[(-2, 2047, -INF), (-2, -2047, -0.0), (-2, 2046, INF), (-1, 2047, -1)],
]


@pytest.mark.parametrize(("name", "real"), [*(("power", real) for real in "efd"), ("float_power", "d")])
def test_power_special_values(call, name, real):
    x, y, expected = zip(*POWER_SPECIAL_VALUES, strict=True)
    assert_same(call(name, real, x, y), expected)


@reals
@pytest.mark.parametrize("name", ["logaddexp", "logaddexp2"])
def test_log_of_a_sum_special_values(call, name, real):
    huge = np.finfo(real).max
    cases = [(-INF, -INF, -INF), (INF, INF, INF), (INF, -INF, INF), (-INF, 0.1, 0.1), (INF, 3, INF)]
    cases += [(NAN, INF, NAN), (NAN, -INF, NAN), (NAN, 1, NAN), (huge, huge, huge), (huge, -huge, huge)]
    x, y, expected = zip(*cases, strict=True)
    assert_same(call(name, real, x, y), expected)
    assert_same(call(name, real, y, x), expected)


@reals
def test_logaddexp2_of_equals_adds_one(call, real):
    x = np.arange(-2000, 2000)
    assert_same(call("logaddexp2", real, x, x), x + 1)


@pytest.mark.parametrize("integer", "bBhHiIlL")
def test_integers_wrap(call, integer):
    info = np.iinfo(integer)
    values = [v for v in (info.min, -3, -1, 0, 1, 2, 3, 7, 100, info.max - 1, info.max) if v >= info.min]

    def wrapped(x, n):
        return (pow(x, n, 2**info.bits) - info.min) % 2**info.bits + info.min

    x, n = zip(*((x, n) for x, n in itertools.product(values, values) if n >= 0), strict=True)
    assert call("power", integer, x, n).tolist() == list(map(wrapped, x, n))
    assert call("square", integer, values).tolist() == [wrapped(v, 2) for v in values]
    assert call("reciprocal", integer, values).tolist() == [v if abs(v) == 1 else 0 for v in values]


@pytest.mark.parametrize("integer", "bhil")
def test_a_negative_integer_power_is_an_error(call, integer):
    with pytest.raises(ValueError, match="negative integer power"):
        call("power", integer, [2, 1], [3, -1])
    assert call("power", integer, [2, 1], [3, -1], errors="ignore").tolist() == [8, 0]
    assert call("float_power", integer, [2], [-1]).tolist() == [0.5]


# C99, G.6.3.1 and G.6.4.2, and what follows from them. Each row also holds for the conjugates.
EXP_SPECIAL_VALUES = [
    *[((0, 0), (1, 0)), ((-0.0, 0), (1, 0)), ((1, INF), (NAN, NAN)), ((1, NAN), (NAN, NAN))],
    *[((INF, 0), (INF, 0)), ((INF, 1), (INF, INF)), ((INF, 3), (-INF, INF)), ((1e30, 0), (INF, 0))],
    *[((-INF, 0), (0, 0)), ((-INF, 1), (0, 0)), ((-INF, 3), (-0.0, 0)), ((-INF, INF), (0, 0))],
    *[((INF, INF), (INF, NAN)), ((INF, NAN), (INF, NAN)), ((NAN, 0), (NAN, 0)), ((NAN, 1), (NAN, NAN))],
]
COMPLEX_SPECIAL_VALUES = {
    "exp": EXP_SPECIAL_VALUES,
    "exp2": [*EXP_SPECIAL_VALUES, ((-20, 0), (2**-20, 0))],
    "expm1": [((0, 0), (0, 0)), *((z, (re - 1, im)) for z, (re, im) in EXP_SPECIAL_VALUES[2:])],
    "sqrt": [
        *[((0, 0), (0, 0)), ((-0.0, 0), (0, 0)), ((-4, 0), (0, 2)), ((3, 4), (2, 1)), ((0, 2), (1, 1))],
        *[((x, INF), (INF, INF)) for x in (1, -INF, INF, NAN)],
        *[((-INF, 1), (0, INF)), ((INF, 1), (INF, 0)), ((-INF, NAN), (NAN, INF)), ((INF, NAN), (INF, NAN))],
        *[((1, NAN), (NAN, NAN)), ((NAN, 0), (NAN, NAN))],
    ],
    "log1p": [
        *[((0, 0), (0, 0)), ((-1, 0), (-INF, 0)), ((-2, 0), (0, PI)), ((-1, 1), (0, PI / 2))],
        *[((1, INF), (INF, PI / 2)), ((-INF, 1), (INF, PI)), ((INF, 1), (INF, 0))],
        *[((INF, INF), (INF, PI / 4)), ((-INF, INF), (INF, 3 * PI / 4))],
        *[((INF, NAN), (INF, NAN)), ((NAN, INF), (INF, NAN)), ((1, NAN), (NAN, NAN)), ((NAN, 1), (NAN, NAN))],
    ],
}


@complexes
@pytest.mark.parametrize("name", COMPLEX_SPECIAL_VALUES)
def test_complex_special_values(call, name, kind):
    z, expected = np.array([[complex(*z), complex(*w)] for z, w in COMPLEX_SPECIAL_VALUES[name]]).T
    assert_same(call(name, kind, z), expected)
    assert_same(call(name, kind, z.conj()), expected.conj())


@complexes
def test_small_whole_powers_of_complex_numbers_are_exact(call, kind):
    z = [1 + 1j, 1 + 1j, 1 + 1j, 2 - 1j, 1j, 3 + 4j, -4]
    w = [2, 16, -2, 5, 99, 1, 0.5]
    assert call("power", kind, z, w).tolist() == [2j, 256, -0.5j, -38 - 41j, -1j, 3 + 4j, 2j]


@complexes
def test_complex_zeros_and_infinities(call, kind):
    assert_same(call("power", kind, [0, INF, complex(NAN, NAN)], 0), [1, 1, 1])
    assert_same(call("power", kind, 0, [2, 0.5 - 1j, -1, 1j]), [0, 0, complex(NAN, NAN), complex(NAN, NAN)])
    assert call("reciprocal", kind, [INF, complex(NAN, INF)]).tolist() == [0, 0]
    assert np.isinf(call("reciprocal", kind, [0])).all()
    assert np.isinf(call("square", kind, [INF, complex(1, INF), complex(INF, INF)])).all()


# The expected values are mpmath's.
HARD_CASES = [
    # exp(x) overflows, and a part does not.
    ("exp", "F", [150 + 1e-44j], complex(INF, 1.3671021e21)),
    ("exp", "D", [1400 + 5e-324j], complex(INF, 5.0822885814919656e284)),
    ("exp", "D", [710 + 0.8j], complex(1.556439142231316e308, 1.6025697525437586e308)),
    # Large angles.
    ("exp", "D", [1 + 1e300j], complex(-1.5640616124819073, -2.2232335395300122)),
    ("exp2", "F", [4000j], complex(-0.13281187, 0.99114126)),
    ("exp2", "D", [6e7j], complex(0.9995860527807761, 0.028770177026697995)),
    # Adding or subtracting 1 would lose everything.
    ("expm1", "D", [1e-20 + 1e-10j], complex(4.999999999999999e-21, 1e-10)),
    ("log1p", "F", [1e-20 + 1e-20j], complex(1e-20, 1e-20)),
    ("log1p", "D", [-0.2 + 0.6j], complex(-2.2204460492503132e-17, 0.6435011087932844)),
    ("log1p", "D", [-5e-21 + 1e-10j], complex(6.385681158839296e-37, 1e-10)),
    ("log1p", "F", [-0.4 + 0.8j], complex(5.9604646e-09, 0.9272952)),
    ("square", "F", [4097 + 4096j], complex(8193, 33562624)),
    # Squares leave the range.
    ("square", "D", [1.5e308 - 1.5e308j], complex(0, -INF)),
    ("sqrt", "F", [3e38 + 3e38j], complex(1.9029767e19, 7.882388e18)),
    ("sqrt", "D", [-5e-324 + 5e-324j], complex(1.0115549693666347e-162, 2.4421097261308304e-162)),
    ("sqrt", "D", [-1e300 + 1e-150j], complex(5e-301, 1e150)),
    ("reciprocal", "D", [1e-300 + 2e-300j], complex(2e299, -4e299)),
    # The exponent magnifies the logarithm's error.
    ("power", "f", [1.0000001, 7e8], 1.7392158e36),
    ("power", "d", [1.4142135, -2000], 9.333459442715786e-302),
    ("power", "d", [0.9999999999999999, 6e18], 5.0322248034881087e-290),
    # The difference of the inputs is rounded.
    ("logaddexp", "f", [1e-12, -25], 1.4887943e-11),
    ("logaddexp", "d", [1e-300, -690], 3.1717382813898273e-300),
]


@pytest.mark.parametrize(("name", "dtype", "inputs", "expected"), HARD_CASES)
def test_hard_cases(call, name, dtype, inputs, expected):
    assert_same(call(name, dtype, *([x] for x in inputs)), [expected], ulp=3)
