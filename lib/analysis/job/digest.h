#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace proglint::job {

/// Stands for a list of things, so that ranks can be compared without keeping them.
using Digest = std::uint64_t;

inline Digest digestOf(std::string_view text) { return std::hash<std::string_view>()(text); }

template <class... Parts>
Digest mixed(Digest digest, Parts... parts) {
  for (const Digest part : {static_cast<Digest>(parts)...}) {
    digest = (digest * 0xff51afd7ed558ccdU + part + 1) * 0x9e3779b97f4a7c15U;
    digest ^= digest >> 29U;
  }
  return digest;
}

}  // namespace proglint::job
