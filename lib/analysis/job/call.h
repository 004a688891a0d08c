#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "analysis/job/digest.h"
#include "ir/type.h"
#include "ops/collectives.h"

namespace proglint::job {

/// An op of a program that is no longer in memory.
struct Site {
  std::uint32_t block = 0;
  std::uint32_t op = 0;
  std::string_view type;
  std::string_view layer;
  /// The user's Python line; `file` is empty if the program does not say.
  std::string_view file;
  std::int64_t line = 0;
};

/// The branches and loops around an op.
struct Guard {
  /// The innermost of them; if one hangs on the rank's own data, that one.
  Site site;
  /// Their kinds, the ops that compute their conditions, and the numbers in those ops.
  Digest nesting = 0;
  Digest form = 0;
  Digest numbers = 0;
  /// A condition hangs on data; on data that the other ranks do not have.
  bool onData = false;
  bool onOwnData = false;
};

/// An op that waits for other ranks.
struct Call {
  Collective what;
  Site site;
  /// Null if it always runs, once.
  const Guard* guard = nullptr;
  std::string_view tensor;
  /// Those whose gradients or values it carries, in their order in the tensor.
  std::span<const std::string_view> parameters;
  /// Equal on ranks that compute the tensor in the same way; 0 if it tells nothing.
  Digest identity = 0;
  /// -1 where a size is not known.
  std::span<const std::int64_t> dims;
  bool hasShape = false;
  DataType dataType = DataType::Unknown;
  bool carriesGradients = false;
  bool carriesState = false;
  /// It is a reduce whose result no op of this rank reads.
  bool isWasted = false;

  /// What travels, which may be a part of the tensor.
  [[nodiscard]] std::optional<std::int64_t> elements() const;
  [[nodiscard]] std::optional<std::int64_t> bytes() const;
  /// All that the other side must agree with. A send and its receive have the same.
  [[nodiscard]] Digest wire() const;
};

}  // namespace proglint::job
