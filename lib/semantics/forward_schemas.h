#pragma once

#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// A ProgramDesc's gradient op declares nothing itself: Paddle builds it from its forward op.
class ForwardSchemas {
 public:
  explicit ForwardSchemas(Facts& facts);

  /// Null unless `op` is the gradient of a known op.
  [[nodiscard]] const OpSchema* of(const Op& op) const { return byType_[op.typeIndex]; }

 private:
  std::vector<const OpSchema*> byType_;
};

/// Whether the release whose ops apply also wrote the program, so that its gradient ops must be as
/// that release builds them.
bool isOfChosenRelease(const Facts& facts);

}  // namespace proglint
