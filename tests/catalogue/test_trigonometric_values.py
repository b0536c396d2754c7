"""Named values of the plugins `trigonometric` and `hyperbolic`: special, on cuts, and hard to compute."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import ufkit

INF, NAN, PI = math.inf, math.nan, math.pi
CIRCULAR = ["sin", "cos", "tan", "arcsin", "arccos", "arctan"]
HYPERBOLIC = [f"{name}h" for name in CIRCULAR]


@pytest.fixture(scope="module")
def mp():
    context = pytest.importorskip("mpmath").mp.clone()
    context.prec = 3400  # enough for 1 + z^2 to hold z at either end of float64
    return context


def evaluate(name, device, dtype, *inputs):
    return ufkit.ufunc(name)(*(np.array(x, dtype) for x in inputs), device=device)


def spelled(values):
    """Text in which the two zeros differ, and all NaNs are alike."""
    return [str(value) for value in values]


def assert_within_bound(mp, name, device, inputs):
    """Compares each part with mpmath's, against the bound that the ufunc states."""
    info = np.finfo(inputs.dtype)
    function = ufkit.ufunc(name)
    bound = function.max_ulp[inputs.dtype.name]
    for x, result in zip(inputs.tolist(), function(inputs, device=device).tolist(), strict=True):
        exact = getattr(mp, name.replace("arc", "a"))(x)
        for got, want in [(result.real, exact.real), (result.imag, exact.imag)]:
            if abs(want) >= mp.ldexp(1, info.maxexp):
                assert got == mp.sign(want) * INF, x
            else:
                binade = max(mp.frexp(want)[1] - 1, info.minexp) if want else info.minexp
                assert abs(got - want) <= mp.ldexp(bound, binade - info.nmant), x


@pytest.mark.parametrize("dtype", "efd")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, [0, -0.0, NAN, NAN]) for name in ["sin", "tan", "arcsin", "arctanh"]),
        *(
            (name, [0, -0.0, INF, -INF])
            for name in ["sinh", "arcsinh", "deg2rad", "radians", "rad2deg", "degrees"]
        ),
        ("cos", [1, 1, NAN, NAN]),
        ("arccos", [PI / 2, PI / 2, NAN, NAN]),
        ("arctan", [0, -0.0, PI / 2, -PI / 2]),
        ("cosh", [1, 1, INF, INF]),
        ("tanh", [0, -0.0, 1, -1]),
        ("arccosh", [NAN, NAN, INF, NAN]),
    ],
)
def test_zeros_infinities_and_nan(device, dtype, name, expected):
    results = evaluate(name, device, dtype, [0, -0.0, INF, -INF, NAN])
    assert spelled(results) == spelled(np.array([*expected, NAN], dtype))


@pytest.mark.parametrize("dtype", "efd")
def test_edges_of_the_domains(device, dtype):
    beyond = 1 + np.finfo(dtype).eps
    for name, expected in {
        "arcsin": [PI / 2, -PI / 2, NAN, NAN],
        "arccos": [0, PI, NAN, NAN],
        "arctanh": [INF, -INF, NAN, NAN],
    }.items():
        assert spelled(evaluate(name, device, dtype, [1, -1, beyond, -beyond])) == spelled(
            np.array(expected, dtype)
        )
    assert spelled(evaluate("arccosh", device, dtype, [1, 1 / beyond, -1, -2])) == [
        "0.0",
        "nan",
        "nan",
        "nan",
    ]


@pytest.mark.parametrize("dtype", "efd")
@pytest.mark.parametrize("name", ["sin", "tan", "arcsin", "arctan", "sinh", "tanh", "arcsinh", "arctanh"])
def test_odd_functions_return_subnormals_unchanged(device, dtype, name):
    tiny = np.finfo(dtype).smallest_subnormal * np.array([1, -1, 3, -1001], dtype)
    assert spelled(evaluate(name, device, dtype, tiny)) == spelled(tiny)


@pytest.mark.parametrize("dtype", "efd")
def test_arctan2_on_the_axes_and_diagonals(device, dtype):
    eighths = {
        0: [(0, 0), (0, 1), (1, INF)],
        1: [(INF, INF), (np.finfo(dtype).max,) * 2, (np.finfo(dtype).smallest_subnormal,) * 2],
        2: [(1, 0), (1, -0.0), (INF, 1), (INF, -1)],
        3: [(INF, -INF), (1, -1)],
        4: [(0, -0.0), (0, -1), (1, -INF)],
        NAN: [(NAN, 0), (0, NAN), (INF, NAN), (NAN, INF)],
    }
    for count, sign in itertools.product(eighths, [1.0, -1.0]):
        y, x = np.array(eighths[count], float).T
        expected = np.full(len(x), sign * count * PI / 4, dtype)
        assert spelled(evaluate("arctan2", device, dtype, sign * y, x)) == spelled(expected)


@pytest.mark.parametrize("dtype", "efd")
def test_hypot_has_the_whole_range_and_prefers_infinity_to_nan(device, dtype):
    info = np.finfo(dtype)
    units = np.ldexp(1.0, np.arange(info.minexp - info.nmant, info.maxexp - 2))
    np.testing.assert_array_equal(evaluate("hypot", device, dtype, 3 * units, -4 * units), 5 * units)
    results = evaluate(
        "hypot", device, dtype, [-INF, NAN, NAN, -0.0, info.max], [NAN, INF, 1, -0.0, info.max]
    )
    assert spelled(results) == ["inf", "inf", "nan", "0.0", "inf"]


@pytest.mark.parametrize("dtype", "fd")
def test_right_angles_convert_exactly(device, dtype):
    degrees = np.array([45, 90, -180, 360], dtype)
    radians = np.array([PI / 4, PI / 2, -PI, 2 * PI], dtype)
    for name, given, expected in [("deg2rad", degrees, radians), ("rad2deg", radians, degrees)]:
        np.testing.assert_array_equal(evaluate(name, device, dtype, given), expected)


def nearest_to_quarter_turns(mp, dtype):
    """In each binade, the number that continued fractions put nearest to a multiple of pi / 2."""
    info = np.finfo(dtype)
    for exponent in range(-info.nmant, info.maxexp - info.nmant):
        quarters = Fraction(int(mp.ldexp(2 / mp.pi, exponent + 300)), 1 << 300)
        yield math.ldexp(quarters.limit_denominator((2 << info.nmant) - 1).denominator, exponent)


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_worst_cases_of_range_reduction(mp, device, dtype, name):
    angles = np.array(list(nearest_to_quarter_turns(mp, dtype)), dtype)
    with mp.workprec(100):
        nearest = min(abs(mp.sin(2 * mp.mpf(x))) / 2 for x in angles.tolist())
        assert nearest < {"f": 2.0**-29, "d": 2.0**-60}[dtype]
        assert_within_bound(mp, name, device, np.concatenate([angles, -angles[::16]]))


@pytest.mark.parametrize("dtype", "fdFD")
@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_huge_angles_among_ordinary_ones_and_in_place(device, dtype, name):
    random = np.random.default_rng(0)
    x = random.uniform(-4, 4, 3000).astype(dtype)
    for places in [[0, 511, 512, 2999], slice(1000, 1600)]:
        x[places] *= 1e30
    function = ufkit.ufunc(name)
    exact = getattr(np, name)(x.astype(np.clongdouble))
    np.testing.assert_allclose(function(x, out=x, device=device), exact, rtol=2 * np.finfo(dtype).eps)


# Annex G, for inputs in the first quadrant and, where there is no symmetry, the second.
ANNEX_G = {
    "sinh": {
        (0, 0): (0, 0), (0, INF): (0, NAN), (0, NAN): (0, NAN), (1, INF): (NAN, NAN), (1, NAN): (NAN, NAN),
        (INF, 0): (INF, 0), (INF, 2): (-INF, INF), (INF, INF): (INF, NAN), (INF, NAN): (INF, NAN),
        (NAN, 0): (NAN, 0), (NAN, 1): (NAN, NAN), (NAN, INF): (NAN, NAN),
    },
    "cosh": {
        (0, 0): (1, 0), (0, INF): (NAN, 0), (0, NAN): (NAN, 0), (1, INF): (NAN, NAN), (1, NAN): (NAN, NAN),
        (INF, 0): (INF, 0), (INF, 4): (-INF, -INF), (INF, INF): (INF, NAN), (INF, NAN): (INF, NAN),
        (NAN, 0): (NAN, 0), (NAN, 1): (NAN, NAN), (NAN, INF): (NAN, NAN),
    },
    "tanh": {
        (0, 0): (0, 0), (0, INF): (0, NAN), (0, NAN): (0, NAN), (99, INF): (NAN, NAN), (1, NAN): (NAN, NAN),
        (INF, 1): (1, 0), (INF, 2): (1, -0.0), (INF, INF): (1, 0), (INF, NAN): (1, 0),
        (NAN, 0): (NAN, 0), (NAN, 1): (NAN, NAN), (NAN, INF): (NAN, NAN),
    },
    "arcsinh": {
        (0, 0): (0, 0), (0, 1): (0, PI / 2), (1, INF): (INF, PI / 2), (0, NAN): (NAN, NAN),
        (INF, 1): (INF, 0), (INF, INF): (INF, PI / 4), (INF, NAN): (INF, NAN),
        (NAN, 0): (NAN, 0), (NAN, 1): (NAN, NAN), (NAN, INF): (INF, NAN),
    },
    "arccosh": {
        (0, 0): (0, PI / 2), (-0.0, 1e-300): (1e-300, PI / 2), (1, 0): (0, 0), (-1, 0): (0, PI),
        (1, INF): (INF, PI / 2), (0, NAN): (NAN, PI / 2), (1, NAN): (NAN, NAN),
        (INF, 1): (INF, 0), (-INF, 1): (INF, PI), (INF, INF): (INF, PI / 4), (-INF, INF): (INF, 3 * PI / 4),
        (-INF, NAN): (INF, NAN), (NAN, 0): (NAN, NAN), (NAN, INF): (INF, NAN),
    },
    "arctanh": {
        (0, 0): (0, 0), (0, NAN): (0, NAN), (1, 0): (INF, 0), (1, INF): (0, PI / 2), (1, NAN): (NAN, NAN),
        (INF, 1): (0, PI / 2), (INF, INF): (0, PI / 2), (INF, NAN): (0, NAN),
        (NAN, 0): (NAN, NAN), (NAN, INF): (0, PI / 2),
    },
    "arccos": {
        (0, 0): (PI / 2, -0.0), (0, NAN): (PI / 2, NAN), (1, INF): (PI / 2, -INF), (1, NAN): (NAN, NAN),
        (INF, 1): (0, -INF), (-INF, 1): (PI, -INF), (INF, INF): (PI / 4, -INF),
        (-INF, INF): (3 * PI / 4, -INF), (INF, NAN): (NAN, -INF), (NAN, 1): (NAN, NAN),
        (NAN, INF): (NAN, -INF),
    },
}  # fmt: skip


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("name", ANNEX_G)
def test_annex_g(device, dtype, name):
    inputs = np.array([complex(*z) for z in ANNEX_G[name]], dtype)
    expected = np.array([complex(*z) for z in ANNEX_G[name].values()], dtype)
    assert spelled(evaluate(name, device, dtype, inputs)) == spelled(expected)
    # The sign of a part beside a NaN is often left open.
    fixed = ~np.isnan(expected) & ~np.isnan(inputs)
    assert spelled(evaluate(name, device, dtype, inputs[fixed].conj())) == spelled(expected[fixed].conj())


def times_i(z):
    turned = np.empty_like(z)
    turned.real, turned.imag = -z.imag, z.real
    return turned


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("name", ["sin", "cos", "tan", "arcsin", "arctan"])
def test_circular_special_values_follow_from_the_hyperbolic_ones(device, dtype, name):
    parts = [0, -0.0, 1, -2, INF, -INF]
    z = np.array([complex(x, y) for x in parts for y in parts], dtype)
    circular = evaluate(name, device, dtype, z)
    hyperbolic = evaluate(f"{name}h", device, dtype, times_i(z))
    expected = circular if name == "cos" else times_i(circular)
    np.testing.assert_array_equal(np.isnan(hyperbolic), np.isnan(expected))
    assert spelled(hyperbolic[~np.isnan(expected)]) == spelled(expected[~np.isnan(expected)])


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("name", [name for name in CIRCULAR + HYPERBOLIC if name.startswith("arc")])
def test_a_zero_lies_on_the_side_of_the_cut_that_its_sign_says(device, dtype, name):
    along, zero = np.array(list(itertools.product([-3e20, -2, -0.5, 0.5, 2, 3e20], [0, -0.0]))).T
    on, beside = (np.array(list(map(complex, along, across))) for across in [zero, np.copysign(1e-20, zero)])
    for on_axis, off_axis in [(on, beside), (times_i(on), times_i(beside))]:
        results = [evaluate(name, device, dtype, z) for z in [on_axis, off_axis]]
        np.testing.assert_allclose(*results, rtol=1e-6)


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("name", CIRCULAR + HYPERBOLIC)
def test_complex_parts_at_the_ends_of_the_range_and_beside_branch_points(mp, device, dtype, name):
    info = np.finfo(dtype)
    overflow = math.log(info.max)
    sizes = [
        info.smallest_subnormal,
        math.sqrt(info.smallest_normal),
        1 - info.epsneg,
        1,
        1 + info.eps,
        PI / 2,
    ]
    sizes += (
        [info.max, 1 / info.eps] if name.startswith("arc") else [overflow / 2 + 5, overflow + 1, 2 * overflow]
    )
    z = np.array([complex(x, -y) for x in sizes for y in sizes], dtype)
    assert_within_bound(mp, name, device, z)
