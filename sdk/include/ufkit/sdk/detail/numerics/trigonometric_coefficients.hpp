// Printed by scripts/coefficients/trigonometric_coefficients.py. Edit that, not this.
#pragma once

#include "ufkit/sdk/detail/numerics/base.hpp"
#include "ufkit/sdk/half.hpp"
#include "ufkit/sdk/math.hpp"

namespace ufkit::sdk::detail {

/// The three parts of quarter_turn add up to pi / 2, and
///
///   f(x) = x + x^3 f_rest(x^2)                 sin and tan to 0.792, asin to 1/2, sinh to 0.348,
///                                              tanh to 5/8, atanh to 0.334
///   cos x = 1 - x^2 / 2 + x^4 cos_rest(x^2)    to 0.792; the error is relative to cos x - 1
///   cosh x = 1 + x^2 / 2 + x^4 cosh_rest(x^2)  to 0.348; likewise
template <class T>
struct TrigonometricCoefficients;

// clang-format off

template <>
struct TrigonometricCoefficients<float> {
  static constexpr float quarters_per_radian = 0x1.45f306p-1F;
  static constexpr float quarter_turn = 0x1.921fb6p0F;
  static constexpr float quarter_turn_low = -0x1.777a5cp-25F;
  static constexpr float quarter_turn_lowest = -0x1.ee59dap-50F;
  // Relative error 2^-27.8.
  static UFKIT_FN float sin_rest(float x) {
    return math::horner(x, -0x1.991c26p-13F, 0x1.1106c6p-7F, -0x1.555544p-3F);
  }
  // Relative error 2^-30.1.
  static UFKIT_FN float cos_rest(float x) {
    return math::horner(x, 0x1.9a63eap-16F, -0x1.6c0e3p-10F, 0x1.55554ep-5F);
  }
  // Relative error 2^-29.1.
  static UFKIT_FN float tan_rest(float x) {
    return math::horner(x, 0x1.24c4a4p-8F, -0x1.7f7bbep-14F, 0x1.67a664p-7F, 0x1.5bd292p-6F, 0x1.baf0d4p-5F,
        0x1.110d1ap-3F, 0x1.555562p-2F);
  }
  // Relative error 2^-27.6.
  static UFKIT_FN float asin_rest(float x) {
    return math::horner(x, 0x1.595c92p-5F, 0x1.8c3e24p-6F, 0x1.747bbap-5F, 0x1.330204p-4F, 0x1.5555c8p-3F);
  }
  // Relative error 2^-34.3.
  static UFKIT_FN float sinh_rest(float x) {
    return math::horner(x, 0x1.a2dcd8p-13F, 0x1.110fcp-7F, 0x1.555556p-3F);
  }
  // Relative error 2^-28.1.
  static UFKIT_FN float cosh_rest(float x) {
    return math::horner(x, 0x1.6d2ebp-10F, 0x1.555502p-5F);
  }
  // Relative error 2^-27.7.
  static UFKIT_FN float tanh_rest(float x) {
    return math::horner(x, -0x1.750ceap-8F, 0x1.51f8cep-6F, -0x1.b835a4p-5F, 0x1.1106f6p-3F, -0x1.555532p-2F);
  }
  // Relative error 2^-27.7.
  static UFKIT_FN float atanh_rest(float x) {
    return math::horner(x, 0x1.1f1c5cp-3F, 0x1.1eb052p-3F, 0x1.99d2bap-3F, 0x1.5555p-2F);
  }
};

template <>
struct TrigonometricCoefficients<double> {
  static constexpr double quarters_per_radian = 0x1.45f306dc9c883p-1;
  static constexpr double quarter_turn = 0x1.921fb54442d18p0;
  static constexpr double quarter_turn_low = 0x1.1a62633145c07p-54;
  static constexpr double quarter_turn_lowest = -0x1.f1976b7ed8fbcp-110;
  // Relative error 2^-57.8.
  static UFKIT_FN double sin_rest(double x) {
    return math::horner(x, 0x1.5d806p-33, -0x1.ae5e266507dc8p-26, 0x1.71de3526b962bp-19,
        -0x1.a01a019bb4cc9p-13, 0x1.111111110f598p-7, -0x1.5555555555547p-3);
  }
  // Relative error 2^-60.7.
  static UFKIT_FN double cos_rest(double x) {
    return math::horner(x, -0x1.8ff49p-37, 0x1.1eea7a9a37e5p-29, -0x1.27e4f8e7014ebp-22,
        0x1.a01a019df28f3p-16, -0x1.6c16c16c15edbp-10, 0x1.5555555555552p-5);
  }
  // Relative error 2^-55.8.
  static UFKIT_FN double tan_rest(double x) {
    return math::horner(x, 0x1.6bcd1p-16, -0x1.953a6p-15, 0x1.91f9dp-14, -0x1.17eeac704d125p-15,
        0x1.28c33453c133p-13, 0x1.cd433c90d70d9p-13, 0x1.386bb24e51c15p-11, 0x1.7d4dd008700e7p-10,
        0x1.d6da5391cfb25p-9, 0x1.226e0a4df1647p-7, 0x1.664f49f24c04dp-6, 0x1.ba1ba1b2dc764p-5,
        0x1.111111111a4a8p-3, 0x1.55555555554d2p-2);
  }
  // Relative error 2^-55.9.
  static UFKIT_FN double asin_rest(double x) {
    return math::horner(x, 0x1.056dp-5, -0x1.09d1bp-6, 0x1.3ff39p-6, 0x1.abd13f9fbc6b9p-8,
        0x1.8ec2ba76b0752p-7, 0x1.c6fdcded1728fp-7, 0x1.1c6be0dcf6628p-6, 0x1.6e89f4521add1p-6,
        0x1.f1c72c37e419dp-6, 0x1.6db6db427fab9p-5, 0x1.333333336e725p-4, 0x1.5555555555391p-3);
  }
  // Relative error 2^-61.7.
  static UFKIT_FN double sinh_rest(double x) {
    return math::horner(x, 0x1.af609p-26, 0x1.71ddf7673e093p-19, 0x1.a01a01b03565dp-13, 0x1.111111110f60cp-7,
        0x1.5555555555559p-3);
  }
  // Relative error 2^-51.9.
  static UFKIT_FN double cosh_rest(double x) {
    return math::horner(x, 0x1.288e7p-22, 0x1.a019bcb121c3fp-16, 0x1.6c16c17722694p-10, 0x1.55555555543bep-5);
  }
  // Relative error 2^-56.4.
  static UFKIT_FN double tanh_rest(double x) {
    return math::horner(x, -0x1.0da82p-16, 0x1.4391bp-14, -0x1.df55ba35c36f7p-13, 0x1.33661a128883dp-11,
        -0x1.7d68a3ea0e728p-10, 0x1.d6cf280e106eap-9, -0x1.226e162ae5bb9p-7, 0x1.664f477abf694p-6,
        -0x1.ba1ba1b50522ap-5, 0x1.111111110aca4p-3, -0x1.55555555554ffp-2);
  }
  // Relative error 2^-59.3.
  static UFKIT_FN double atanh_rest(double x) {
    return math::horner(x, 0x1.5d34ep-4, 0x1.54eb7p-5, 0x1.f00439eda2b81p-5, 0x1.10651567a2e6ep-4,
        0x1.3b1e0dd701062p-4, 0x1.745cb1bdec142p-4, 0x1.c71c742bf112dp-4, 0x1.249249206ec09p-3,
        0x1.99999999a0abp-3, 0x1.5555555555534p-2);
  }
  /// 2 / pi in base 2^64, from its whole part on.
  static UFKIT_FN uint64_t quarters_per_radian_word(int i) {
    static const uint64_t words[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
        0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
        0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    return words[i];
  }
};

// clang-format on

}  // namespace ufkit::sdk::detail
