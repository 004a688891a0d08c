#include "edit/fixes/change.h"

#include <array>

namespace proglint {

std::string_view fixName(FixKind kind) {
  constexpr auto kFixNames = std::to_array<std::string_view>(
      {"fetch", "shape", "fold", "fold", "target", "debug-info", "unused-input", "dead-op",
       "unused-feed", "unused-parameter", "unused-variable", "train-mode-op", "fuse-gradients",
       "rename"});
  return kFixNames[static_cast<std::size_t>(kind)];
}

}  // namespace proglint
