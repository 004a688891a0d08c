#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/parallel/fusion.h"
#include "analysis/parallel/traffic.h"

namespace proglint::parallel {

/// All-reduces of gradients in one step.
struct AllReduces {
  std::size_t count = 0;
  std::optional<std::int64_t> bytes = 0;

  void add(std::optional<std::int64_t> size);
};

/// What one communicator carries.
struct CommunicatorLoad {
  std::int64_t ring = 0;
  AllReduces unfused;
  AllReduces fused;
};

/// A program on a number of devices: the facts that depend on the user's choices.
///
/// The all-reduces are those that Paddle adds for the dense gradients. It adds none to a program
/// with collectives of its own, so there they are the program's. One device has none.
struct Replication {
  Replication(Facts& facts, std::int64_t deviceCount, FusionSizes sizes, Topology wiring);

  std::int64_t devices;
  Topology topology;
  FusionPlan fusion;
  bool separable = false;
  bool hasOwnCollectives = false;
  AllReduces unfused;
  AllReduces fused;
  std::vector<CommunicatorLoad> communicators;
  /// What each device sends when the all-reduce is one ring: 2 (N - 1) / N of the bytes.
  std::optional<std::int64_t> ringBytes = 0;
  std::optional<Traffic> traffic = Traffic();
  /// The program's own ops that reduce or gather over devices.
  std::size_t ownReductions = 0;
};

}  // namespace proglint::parallel
