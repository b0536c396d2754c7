"""Prints coefficients.hpp: `python make_coefficients.py > coefficients.hpp`.

Each polynomial is a minimax fit of relative error, found by the Remez exchange on a fixed grid. The
coefficients that matter most are rounded one at a time, and the rest refitted to absorb that rounding.
"""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeAlias

from mpmath import mp

Real: TypeAlias = Any  # mpmath has no type annotations

mp.prec = 160
GRID_POINTS = 200
# The rounding of any higher power is far below the error of the fit.
ROUNDED_IN_TURN = 4


@dataclass(frozen=True)
class Format:
    """The C++ type that a polynomial is evaluated in."""

    name: str
    precision: int
    suffix: str

    def round(self, value: Real) -> Real:
        with mp.workprec(self.precision):
            return +value

    def literal(self, value: Real) -> str:
        significand, exponent = float(self.round(value)).hex().split("p")
        return f"{significand.rstrip('0').rstrip('.')}p{int(exponent)}{self.suffix}"


FLOAT = Format("float", 24, "F")
DOUBLE = Format("double", 53, "")


@dataclass(frozen=True)
class Curve:
    """A function to approximate, which is 1 at 0, and the range it is needed on."""

    function: Callable[[Real], Real]
    low: Real
    high: Real

    def grid(self) -> list[Real]:
        """Chebyshev's nodes, which crowd at the ends as the error's extrema do."""
        middle, radius = (self.high + self.low) / 2, (self.high - self.low) / 2
        return [middle - radius * mp.cospi((i + mp.mpf(0.5)) / GRID_POINTS) for i in range(GRID_POINTS)]


ROOT_TWO = mp.sqrt(2)
LOG = Curve(lambda f: mp.log1p(f) / f, 1 / ROOT_TWO - 1, ROOT_TWO - 1)
ATANH = Curve(lambda z: mp.atanh(mp.sqrt(z)) / mp.sqrt(z), mp.zero, ((ROOT_TWO - 1) / (ROOT_TWO + 1)) ** 2)
ATAN = Curve(lambda z: mp.atan(mp.sqrt(z)) / mp.sqrt(z), mp.zero, mp.mpf(0.25))


def evaluate(coefficients: Sequence[Real], x: Real) -> Real:
    """Coefficients are listed lowest power first, here and below."""
    total = mp.zero
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def alternating_extrema(errors: Sequence[Real], level: Real, count: int) -> list[int]:
    """The indices of `count` peaks that reach the level, alternate in sign and include the largest."""
    high = [i for i, error in enumerate(errors) if abs(error) > 0.999 * abs(level)]
    peaks = [max(run, key=lambda i: abs(errors[i])) for _, run in groupby(high, key=lambda i: errors[i] > 0)]
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(xs: Sequence[Real], ys: Sequence[Real], weights: Sequence[Real], terms: int) -> list[Real]:
    """The polynomial p with that many terms that minimises the largest |weight (p(x) - y)|."""
    reference = [i * (len(xs) - 1) // terms for i in range(terms + 1)]
    for _ in range(50):
        rows = [
            [xs[i] ** power for power in range(terms)] + [(-1) ** row / weights[i]]
            for row, i in enumerate(reference)
        ]
        *coefficients, level = mp.lu_solve(rows, [ys[i] for i in reference])
        errors = [w * (evaluate(coefficients, x) - y) for x, y, w in zip(xs, ys, weights, strict=True)]
        if max(map(abs, errors)) < 1.001 * abs(level):
            return coefficients
        reference = alternating_extrema(errors, level, terms + 1)
    raise ArithmeticError("the Remez exchange did not converge")


def fit(curve: Curve, scale: Real, degree: int, fmt: Format, given: list[Real]) -> tuple[list[Real], Real]:
    """A polynomial for scale * curve that starts with the given coefficients, and its relative error."""
    xs = curve.grid()
    ys = [scale * curve.function(x) for x in xs]
    fixed = list(given)
    while len(fixed) <= degree:
        power = len(fixed)
        remainders = [(y - evaluate(fixed, x)) / x**power for x, y in zip(xs, ys, strict=True)]
        weights = [abs(x**power / y) for x, y in zip(xs, ys, strict=True)]
        rest = remez(xs, remainders, weights, degree + 1 - power)
        fixed += map(fmt.round, rest[:1] if power < ROUNDED_IN_TURN else rest)
    return fixed, max(abs(evaluate(fixed, x) / y - 1) for x, y in zip(xs, ys, strict=True))


def declare_function(name: str, coefficients: Sequence[Real], error: Real, fmt: Format) -> list[str]:
    arguments = ", ".join(fmt.literal(c) for c in reversed(coefficients))
    call = f"return ufkit::math::horner(x, {arguments});"
    return [
        f"  // Relative error 2^{float(mp.log(error, 2)):.1f}.",
        f"  static UFKIT_FN {fmt.name} {name}({fmt.name} x) {{",
        *textwrap.wrap(call, 110, initial_indent=" " * 4, subsequent_indent=" " * 8, break_on_hyphens=False),
        "  }",
    ]


def declare_excess(name: str, curve: Curve, scale: Real, degree: int, fmt: Format) -> list[str]:
    """What scale * curve has beyond the rounded scale. The constant term is the scale's rounding error."""
    coefficients, error = fit(curve, scale, degree, fmt, [scale])
    return declare_function(name, [scale - fmt.round(scale), *coefficients[1:]], error, fmt)


def declare_constant(name: str, value: Real, fmt: Format) -> str:
    return f"  static constexpr {fmt.name} {name} = {fmt.literal(value)};"


def declare_pair(name: str, value: Real, fmt: Format) -> list[str]:
    return [
        declare_constant(name, value, fmt),
        declare_constant(f"{name}_low", value - fmt.round(value), fmt),
    ]


def full_members(base: Real, fmt: Format) -> list[str]:
    scale = 1 / mp.log(base)
    if fmt is FLOAT:
        log_series = declare_excess("log_excess", LOG, scale, 9, fmt)
    else:
        log_series = declare_excess("atanh_excess", ATANH, 2 * scale, 7, fmt)
    return [
        declare_constant("scale", scale, fmt),
        *declare_pair("log_of_two", mp.log(2) / mp.log(base), fmt),
        *declare_pair("eighth_turn", scale * mp.pi / 4, fmt),
        *log_series,
        *declare_excess("atan_excess", ATAN, scale, 5 if fmt is FLOAT else 12, fmt),
    ]


def half_members(base: Real, degree: int) -> list[str]:
    coefficients, error = fit(LOG, 1 / mp.log(base), degree, FLOAT, [])
    return declare_function("log_ratio", coefficients, error, FLOAT)


PREAMBLE = """\
// Printed by make_coefficients.py. Edit that, not this.
#pragma once

#include "ufkit/sdk.hpp"

namespace logs {

enum class Base : ufkit::uint8_t { e, two, ten };

/// With K = 1 / ln(base), and each NAME_low the rounding error of NAME:
///
///   scale = K        log_of_two = K ln 2        eighth_turn = K pi / 4
///   K ln(1 + f)  = f (scale + log_excess(f))          sqrt(1/2) <= 1 + f <= sqrt(2); float
///   K ln(1 + f)  = f log_ratio(f)                     the same range; half and bfloat16
///   2 K atanh(s) = s (2 scale + atanh_excess(s^2))    s = f / (2 + f); double
///   K atan(t)    = t (scale + atan_excess(t^2))       |t| <= 1/2
template <Base base, class T>
struct Coefficients;

// clang-format off
// NOLINTBEGIN(modernize-use-std-numbers)
"""

POSTAMBLE = """\
// NOLINTEND(modernize-use-std-numbers)
// clang-format on

}  // namespace logs"""


def main() -> None:
    print(PREAMBLE)
    for name, base in {"e": mp.e, "two": 2, "ten": 10}.items():
        members_by_type = {
            "ufkit::half": half_members(base, 5),
            "ufkit::bfloat16": half_members(base, 4),
            "float": full_members(base, FLOAT),
            "double": full_members(base, DOUBLE),
        }
        for cpp_type, members in members_by_type.items():
            print(
                "template <>", f"struct Coefficients<Base::{name}, {cpp_type}> {{", *members, "};\n", sep="\n"
            )
    print(POSTAMBLE)


if __name__ == "__main__":
    main()
