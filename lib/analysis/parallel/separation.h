#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint::parallel {

/// What ties replicas together, with the first op that does so.
struct Tie {
  enum class Kind : std::uint8_t {
    Communication,  ///< Ops of one type that talk to other devices.
    Gradients,      ///< Paddle all-reduces the gradients.
  };

  Kind kind = Kind::Communication;
  OpId op;
  /// Of such ops, or of gradients.
  std::size_t count = 0;
};

/// Several replicas come apart into independent graphs if nothing ties them.
struct Separation {
  explicit Separation(Facts& facts);

  std::vector<Tie> ties;
};

/// The `read` ops, by what they do with a last batch that is too small for all devices.
struct ReadOps {
  explicit ReadOps(Facts& facts);

  /// "drop" if any op drops it, for then the step ends; "keep"; empty with no `read` op.
  [[nodiscard]] std::string_view lastBatch() const;

  std::vector<OpId> dropping;
  std::vector<OpId> keeping;
};

}  // namespace proglint::parallel
