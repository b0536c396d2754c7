// An elementwise function with several outputs.
#pragma once

#include "ufkit/sdk.hpp"

namespace science {

struct GeoToXyz {
  template <class T>
  UFKIT_FN auto operator()(T lon, T lat, T height, T radius, T flattening) const {
    namespace math = ufkit::math;
    const T eccentricity_squared = flattening * (2 - flattening);
    const T sin_lat = math::sin(lat);
    const T normal = radius / math::sqrt(1 - eccentricity_squared * sin_lat * sin_lat);
    const T from_axis = (normal + height) * math::cos(lat);
    return ufkit::tuple{from_axis * math::cos(lon), from_axis * math::sin(lon),
                        (normal * (1 - eccentricity_squared) + height) * sin_lat};
  }
};

}  // namespace science
