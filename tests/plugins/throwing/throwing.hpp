// A plugin for the CPU alone, which may therefore use the standard library, and throw.
#pragma once

#include <stdexcept>

struct PositiveOnly {
  double operator()(double x) const {
    if (x <= 0) throw std::domain_error("not positive");
    return x;
  }
};
