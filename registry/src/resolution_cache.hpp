// Remembers which loop each request chose.
#pragma once

#include <array>
#include <atomic>
#include <string>

#include "typetables/src/resolve.hpp"

namespace ufkit::detail {

/// Entries are only ever added, so threads share it without a lock and a hit allocates nothing.
class ResolutionCache {
 public:
  ResolutionCache() = default;
  ResolutionCache(const ResolutionCache&) = delete;
  ResolutionCache& operator=(const ResolutionCache&) = delete;
  ~ResolutionCache();

  /// As `resolve`. The ufunc must be the same every time.
  const Resolution& get(const UfuncSpec& ufunc, const ResolveRequest& request);

 private:
  struct Entry {
    std::string key;
    Resolution resolution;
    const Entry* next;
  };

  std::array<std::atomic<const Entry*>, 61> buckets_{};
};

}  // namespace ufkit::detail
