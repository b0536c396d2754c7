"""Prints the SDK's detail/numerics/trigonometric_coefficients.hpp."""

import textwrap
from collections.abc import Callable

from minimax import DOUBLE, FLOAT, Curve, Format, Real, declare_constant, declare_function, fit, print_header
from mpmath import mp

# A little over pi / 4 and ln(2) / 2, since the multiple taken off comes from a rounded product.
ANGLE = mp.mpf(0.792)
EXPONENT = mp.mpf(0.348)
# The first word is the whole part. The rest reach 192 bits past the last bit of the largest double.
TURN_WORDS = 20


def even(function: Callable[[Real], Real], reach: Real) -> Curve:
    """An even function of |x| <= reach, as a function of x^2."""
    return Curve(lambda z: function(mp.sqrt(z)), mp.zero, mp.mpf(reach) ** 2)


def odd(function: Callable[[Real], Real], reach: Real) -> Curve:
    return even(lambda x: function(x) / x, reach)


# Each has its curve, the curve's scale, and its terms in float and in double.
SERIES = {
    "sin": (odd(mp.sin, ANGLE), 1, 3, 6),
    "cos": (even(lambda x: 2 * (1 - mp.cos(x)) / x**2, ANGLE), -0.5, 3, 6),
    "tan": (odd(mp.tan, ANGLE), 1, 7, 14),
    "asin": (odd(mp.asin, 0.5), 1, 5, 12),
    "sinh": (odd(mp.sinh, EXPONENT), 1, 3, 5),
    "cosh": (even(lambda x: 2 * (mp.cosh(x) - 1) / x**2, EXPONENT), 0.5, 2, 4),
    "tanh": (odd(mp.tanh, 0.625), 1, 5, 11),
    "atanh": (odd(mp.atanh, 0.334), 1, 4, 10),
}


def declare_constants(fmt: Format) -> list[str]:
    lines = [declare_constant("quarters_per_radian", 2 / mp.pi, fmt)]
    rest = mp.pi / 2
    for name in ("quarter_turn", "quarter_turn_low", "quarter_turn_lowest"):
        lines.append(declare_constant(name, rest, fmt))
        rest -= fmt.round(rest)
    return lines


def declare_series(fmt: Format) -> list[str]:
    lines = []
    for name, (curve, scale, float_terms, double_terms) in SERIES.items():
        terms, short_terms = (float_terms, 0) if fmt is FLOAT else (double_terms, max(1, double_terms // 4))
        coefficients, error = fit(curve, mp.mpf(scale), terms, fmt, short_terms)
        lines += declare_function(f"{name}_rest", coefficients[1:], error, fmt)
    return lines


def declare_turn_words() -> list[str]:
    with mp.workprec(64 * (TURN_WORDS + 1)):
        bits = int(mp.ldexp(2 / mp.pi, 64 * (TURN_WORDS - 1)))
    words = ", ".join(f"0x{bits >> 64 * i & (1 << 64) - 1:016x}" for i in reversed(range(TURN_WORDS)))
    return [
        "  /// 2 / pi in base 2^64, from its whole part on.",
        "  static UFKIT_FN uint64_t quarters_per_radian_word(int i) {",
        "    static const uint64_t words[] = {",
        *textwrap.wrap(words + "};", 110, initial_indent=" " * 8, subsequent_indent=" " * 8),
        "    return words[i];",
        "  }",
    ]


PRIMARY = """\
/// The three parts of quarter_turn add up to pi / 2, and
///
///   f(x) = x + x^3 f_rest(x^2)                 sin and tan to 0.792, asin to 1/2, sinh to 0.348,
///                                              tanh to 5/8, atanh to 0.334
///   cos x = 1 - x^2 / 2 + x^4 cos_rest(x^2)    to 0.792; the error is relative to cos x - 1
///   cosh x = 1 + x^2 / 2 + x^4 cosh_rest(x^2)  to 0.348; likewise
template <class T>
struct TrigonometricCoefficients;
"""


def main() -> None:
    mp.prec = 200  # the last part of a quarter turn ends at bit 163
    members = {fmt: declare_constants(fmt) + declare_series(fmt) for fmt in (FLOAT, DOUBLE)}
    members[DOUBLE] += declare_turn_words()
    specialisations = {f"TrigonometricCoefficients<{fmt.name}>": lines for fmt, lines in members.items()}
    print_header("trigonometric_coefficients", PRIMARY, specialisations)


if __name__ == "__main__":
    main()
