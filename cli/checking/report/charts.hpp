// Plots as inline SVG. The page's style sheet gives them their colours.
#pragma once

#include <string>

#include "checking/judging/plot.hpp"

namespace ufkit::cli::checking {

/// Empty if the plot is. It holds no text from the table.
std::string draw(const Plot& plot, double bound);

}  // namespace ufkit::cli::checking
