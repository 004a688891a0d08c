#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/op.h"

namespace proglint {

/// What one release of Paddle declares for an op type.
class Signature {
 public:
  Signature() = default;
  /// From a profile's `signature` line for PIR, or its `attributes` line for a ProgramDesc.
  Signature(std::string_view line, bool pir);

  /// Why that release refuses `op`, to follow its type; empty if it does not.
  [[nodiscard]] std::string misfit(const Op& op) const;

 private:
  /// Only PIR has a fixed count. It also has no defaults, and converts no type.
  std::optional<int> operands_;
  std::vector<std::pair<std::string_view, AttributeType>> attributes_;
};

}  // namespace proglint
