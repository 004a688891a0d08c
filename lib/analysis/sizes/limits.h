#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// What the ops ask of one dynamic dimension of an input, whatever the others are.
struct SizeLimit {
  VarId input;
  std::size_t axis = 0;
  std::optional<std::int64_t> least;
  std::optional<std::int64_t> most;
  /// Its multiples work, and some sizes between them do not.
  std::optional<std::int64_t> multipleOf;
  /// An op that ties it to a size which hangs on other dimensions too.
  OpId fixedBy;

  /// "height: a multiple of 32"
  [[nodiscard]] std::string describe(const Program& program) const;
};

/// Found by trying sizes, so a limit may be missed. A dimension with none has no entry.
struct SizeLimits {
  explicit SizeLimits(Facts& facts);

  std::vector<SizeLimit> all;
};

}  // namespace proglint
