#pragma once

#include <cstdint>
#include <optional>

#include "analysis/parallel/fusion.h"

namespace proglint::parallel {

/// A program on a number of devices: the facts that depend on the user's choices.
struct Replication {
  Replication(Facts& facts, std::int64_t deviceCount, FusionSizes sizes);

  std::int64_t devices;
  FusionPlan fusion;
  bool separable = false;
  /// In one step, for the dense gradients; 0 on one device.
  std::size_t unfusedAllReduces = 0;
  std::size_t fusedAllReduces = 0;
  std::optional<std::int64_t> bytes = 0;
  /// What each device sends when the all-reduce is a ring: 2 (N - 1) / N of `bytes`.
  std::optional<std::int64_t> ringBytes = 0;
  /// The program's own ops that reduce or gather over devices.
  std::size_t ownReductions = 0;
};

}  // namespace proglint::parallel
