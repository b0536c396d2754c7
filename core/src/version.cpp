#include "ufkit/version.hpp"

namespace ufkit {

std::string_view version() { return UFKIT_VERSION; }

}  // namespace ufkit
