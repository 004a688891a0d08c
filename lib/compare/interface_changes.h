#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/signature.h"

namespace proglint {

struct InterfaceChange {
  /// "input" or "output".
  std::string_view side;
  /// "added", "removed", "renamed", "moved", "dtype", "shape" or "lod-level".
  std::string_view kind;
  /// A caller of the old model would fail, or get something else than it expects.
  bool breaking = true;
  /// One line.
  std::string message;
  std::optional<PortSignature> before;
  std::optional<PortSignature> after;

  /// The name that the port has now, or else had.
  [[nodiscard]] std::string_view name() const;
};

/// Inputs first. A change that only follows from another is left out.
std::vector<InterfaceChange> compareSignatures(const ModelSignature& before,
                                               const ModelSignature& after);

}  // namespace proglint
