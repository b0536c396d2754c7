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

template <>
struct Coefficients<Base::e, ufkit::half> {
  // Relative error 2^-17.0.
  static UFKIT_FN float log_ratio(float x) {
    return ufkit::math::horner(x, -0x1.24b43ep-3F, 0x1.c3b0b2p-3F, -0x1.0420ap-2F, 0x1.54902cp-2F,
        -0x1.ffe664p-2F, 0x1.00004cp0F);
  }
};

template <>
struct Coefficients<Base::e, ufkit::bfloat16> {
  // Relative error 2^-14.3.
  static UFKIT_FN float log_ratio(float x) {
    return ufkit::math::horner(x, 0x1.69a0ep-3F, -0x1.1571eep-2F, 0x1.587648p-2F, -0x1.ff701p-2F,
        0x1.fffb92p-1F);
  }
};

template <>
struct Coefficients<Base::e, float> {
  static constexpr float scale = 0x1p0F;
  static constexpr float log_of_two = 0x1.62e43p-1F;
  static constexpr float log_of_two_low = -0x1.05c61p-29F;
  static constexpr float eighth_turn = 0x1.921fb6p-1F;
  static constexpr float eighth_turn_low = -0x1.777a5cp-26F;
  // Relative error 2^-27.8.
  static UFKIT_FN float log_excess(float x) {
    return ufkit::math::horner(x, -0x1.38246ap-4F, 0x1.0878bp-3F, -0x1.0f50eap-3F, 0x1.226cp-3F,
        -0x1.5423f2p-3F, 0x1.99a42p-3F, -0x1.000438p-2F, 0x1.55555p-2F, -0x1.fffff8p-2F, 0x0p0F);
  }
  // Relative error 2^-27.5.
  static UFKIT_FN float atan_excess(float x) {
    return ufkit::math::horner(x, -0x1.a3da62p-5F, 0x1.9ffb92p-4F, -0x1.2249b2p-3F, 0x1.997b06p-3F,
        -0x1.555512p-2F, 0x0p0F);
  }
};

template <>
struct Coefficients<Base::e, double> {
  static constexpr double scale = 0x1p0;
  static constexpr double log_of_two = 0x1.62e42fefa39efp-1;
  static constexpr double log_of_two_low = 0x1.abc9e3b39803fp-56;
  static constexpr double eighth_turn = 0x1.921fb54442d18p-1;
  static constexpr double eighth_turn_low = 0x1.1a62633145c07p-55;
  // Relative error 2^-59.5.
  static UFKIT_FN double atanh_excess(double x) {
    return ufkit::math::horner(x, 0x1.2f022adaf14c2p-3, 0x1.39a20f2742bb7p-3, 0x1.74663b840f8a2p-3,
        0x1.c71c521a9e607p-3, 0x1.24924941dac03p-2, 0x1.999999997ff6ap-2, 0x1.5555555555592p-1, 0x0p0);
  }
  // Relative error 2^-57.8.
  static UFKIT_FN double atan_excess(double x) {
    return ufkit::math::horner(x, 0x1.4b7d411fa0cf4p-7, -0x1.c17b148efe447p-6, 0x1.56f4569ce5802p-5,
        -0x1.a397e758f828bp-5, 0x1.dfe95c720da0fp-5, -0x1.10f31d2ed6c3ap-4, 0x1.3b113d93bebf1p-4,
        -0x1.745cf4c8910cp-4, 0x1.c71c7090d1584p-4, -0x1.249249215dad3p-3, 0x1.999999999113cp-3,
        -0x1.5555555555516p-2, 0x0p0);
  }
};

template <>
struct Coefficients<Base::two, ufkit::half> {
  // Relative error 2^-17.0.
  static UFKIT_FN float log_ratio(float x) {
    return ufkit::math::horner(x, -0x1.a641bep-3F, 0x1.45d296p-2F, -0x1.77492cp-2F, 0x1.eb5432p-2F,
        -0x1.7141fcp-1F, 0x1.7154e4p0F);
  }
};

template <>
struct Coefficients<Base::two, ufkit::bfloat16> {
  // Relative error 2^-14.3.
  static UFKIT_FN float log_ratio(float x) {
    return ufkit::math::horner(x, 0x1.04dd24p-2F, -0x1.904556p-2F, 0x1.f0f42p-2F, -0x1.70ec9ep-1F,
        0x1.715144p0F);
  }
};

template <>
struct Coefficients<Base::two, float> {
  static constexpr float scale = 0x1.715476p0F;
  static constexpr float log_of_two = 0x1p0F;
  static constexpr float log_of_two_low = 0x0p0F;
  static constexpr float eighth_turn = 0x1.22123p0F;
  static constexpr float eighth_turn_low = 0x1.16d77ap-26F;
  // Relative error 2^-27.6.
  static UFKIT_FN float log_excess(float x) {
    return ufkit::math::horner(x, -0x1.c3d23ep-4F, 0x1.7f2b4ap-3F, -0x1.87f032p-3F, 0x1.a2c93ap-3F,
        -0x1.eaa2fp-3F, 0x1.277f48p-2F, -0x1.715afcp-2F, 0x1.ec7094p-2F, -0x1.71547p-1F, 0x1.4ae0cp-26F);
  }
  // Relative error 2^-27.5.
  static UFKIT_FN float atan_excess(float x) {
    return ufkit::math::horner(x, -0x1.2f530ep-4F, 0x1.2c3316p-3F, -0x1.a2d276p-3F, 0x1.2760f4p-2F,
        -0x1.ec703ep-2F, 0x1.4ae0cp-26F);
  }
};

template <>
struct Coefficients<Base::two, double> {
  static constexpr double scale = 0x1.71547652b82fep0;
  static constexpr double log_of_two = 0x1p0;
  static constexpr double log_of_two_low = 0x0p0;
  static constexpr double eighth_turn = 0x1.22123045b5decp0;
  static constexpr double eighth_turn_low = -0x1.8eb19cc5f4fe4p-54;
  // Relative error 2^-59.5.
  static UFKIT_FN double atanh_excess(double x) {
    return ufkit::math::horner(x, 0x1.b526314317f24p-3, 0x1.c47a0f4683f11p-3, 0x1.0ca11cc9284dcp-2,
        0x1.484afcfe62688p-2, 0x1.a61762d1edfb2p-2, 0x1.2776c50ee7411p-1, 0x1.ec709dc3a0455p-1,
        0x1.777d0ffda0d24p-55);
  }
  // Relative error 2^-57.8.
  static UFKIT_FN double atan_excess(double x) {
    return ufkit::math::horner(x, 0x1.de2da8b4de346p-7, -0x1.4435f08ef0835p-5, 0x1.eec3fe0a4e2fdp-5,
        -0x1.2eab9a6171f43p-4, 0x1.5a2eb86d7a9f1p-4, -0x1.89c876058e973p-4, 0x1.c68bcc8e2ea25p-4,
        -0x1.0c9a6bb45d873p-3, 0x1.484b12f7c3e26p-3, -0x1.a61762a30d1e9p-3, 0x1.2776c50ef398bp-2,
        -0x1.ec709dc3a03a2p-2, 0x1.777d0ffda0d24p-56);
  }
};

template <>
struct Coefficients<Base::ten, ufkit::half> {
  // Relative error 2^-17.0.
  static UFKIT_FN float log_ratio(float x) {
    return ufkit::math::horner(x, -0x1.fc7af6p-5F, 0x1.8857a8p-4F, -0x1.c3e3cp-4F, 0x1.27cf0cp-3F,
        -0x1.bca16ep-3F, 0x1.bcb836p-2F);
  }
};

template <>
struct Coefficients<Base::ten, ufkit::bfloat16> {
  // Relative error 2^-14.3.
  static UFKIT_FN float log_ratio(float x) {
    return ufkit::math::horner(x, 0x1.3a1ce8p-4F, -0x1.e1f97ap-4F, 0x1.2b322p-3F, -0x1.bc3aa6p-3F,
        0x1.bcb3d8p-2F);
  }
};

template <>
struct Coefficients<Base::ten, float> {
  static constexpr float scale = 0x1.bcb7b2p-2F;
  static constexpr float log_of_two = 0x1.344136p-2F;
  static constexpr float log_of_two_low = -0x1.ec10cp-27F;
  static constexpr float eighth_turn = 0x1.5d47c4p-2F;
  static constexpr float eighth_turn_low = 0x1.965f74p-27F;
  // Relative error 2^-27.7.
  static UFKIT_FN float log_excess(float x) {
    return ufkit::math::horner(x, -0x1.10872p-5F, 0x1.cd0ad8p-5F, -0x1.d792f6p-5F, 0x1.f84bb4p-5F,
        -0x1.276a4ap-4F, 0x1.63d06ap-4F, -0x1.bcbf52p-4F, 0x1.287a7p-3F, -0x1.bcb7aap-3F, -0x1.5b235ep-27F);
  }
  // Relative error 2^-27.5.
  static UFKIT_FN float atan_excess(float x) {
    return ufkit::math::horner(x, -0x1.6cd616p-6F, 0x1.695d6cp-5F, -0x1.f84a84p-5F, 0x1.63abbp-4F,
        -0x1.287a3cp-3F, -0x1.5b235ep-27F);
  }
};

template <>
struct Coefficients<Base::ten, double> {
  static constexpr double scale = 0x1.bcb7b1526e50ep-2;
  static constexpr double log_of_two = 0x1.34413509f79ffp-2;
  static constexpr double log_of_two_low = -0x1.9dc1da994fd21p-59;
  static constexpr double eighth_turn = 0x1.5d47c4cb2fba1p-2;
  static constexpr double eighth_turn_low = -0x1.3c4a373b7fc66p-56;
  // Relative error 2^-59.5.
  static UFKIT_FN double atanh_excess(double x) {
    return ufkit::math::horner(x, 0x1.0738cf632742bp-4, 0x1.106a46c635ed3p-4, 0x1.43764a90508a3p-4,
        0x1.8b4dd74e5401dp-4, 0x1.fc3fa648409b2p-4, 0x1.63c627750e9ccp-3, 0x1.287a7636f4394p-2,
        0x1.95355baaafad3p-56);
  }
  // Relative error 2^-57.8.
  static UFKIT_FN double atan_excess(double x) {
    return ufkit::math::horner(x, 0x1.1ffa6be87ea9fp-8, -0x1.8673786d52138p-7, 0x1.29e5fc2f3eed1p-6,
        -0x1.6c7566d571ab5p-6, 0x1.a0d8d0ab4ef9cp-6, -0x1.da298c23b7012p-6, 0x1.11a9fdbc92841p-5,
        -0x1.436e347f5e9b5p-5, 0x1.8b4df1e6db34ap-5, -0x1.fc3fa60f81bdep-5, 0x1.63c627751dab8p-4,
        -0x1.287a7636f4328p-3, 0x1.95355baaafad3p-57);
  }
};

// NOLINTEND(modernize-use-std-numbers)
// clang-format on

}  // namespace logs
