#pragma once

#include <cstdint>
#include <vector>

#include "analysis/memory/usage.h"

namespace proglint {

/// What holds a tensor after the last op that computes with it.
enum class IdleCause : std::uint8_t {
  UnreadInput,  ///< An op lists it, and its kernel never reads it.
  DeadOp,       ///< Ops that reach no output.
  ShapeOnly,    ///< An op that makes a tensor of its shape.
  Output,       ///< It is one of several outputs.
  Kept,         ///< `--keep`, or in PIR a persistable result.
};

struct IdleTensor {
  VarId var;
  std::int64_t bytes = 0;
  /// The last step that needs it, and the last at which it is alive.
  std::uint32_t lastUse = 0;
  std::uint32_t last = 0;
};

struct IdleTensors {
  IdleCause cause = IdleCause::Kept;
  /// Those that stand in the way of a lower peak, largest first.
  std::vector<IdleTensor> tensors;
  /// The buffers of the usage, with those tensors freed after their last use.
  std::vector<Buffer> buffers;
};

/// An entry for each cause without which the peak is lower.
std::vector<IdleTensors> findIdleTensors(Facts& facts, const MemoryUsage& usage);

}  // namespace proglint
