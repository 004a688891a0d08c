#pragma once

#include <cstdint>
#include <optional>

#include "ops/collectives.h"

namespace proglint::parallel {

/// How the devices are wired, as fleet's DistributedStrategy says it.
struct Topology {
  /// `hierarchical_allreduce_inter_nranks`; 0 puts all devices in one node.
  std::int64_t devicesPerNode = 0;
  /// `use_hierarchical_allreduce`
  bool hierarchical = false;
  /// `nccl_comm_num`
  std::int64_t communicators = 1;

  [[nodiscard]] std::int64_t nodeOf(std::int64_t device) const {
    return devicesPerNode > 0 ? device / devicesPerNode : 0;
  }
};

/// The bytes that all devices together send.
struct Traffic {
  std::int64_t withinNodes = 0;
  std::int64_t betweenNodes = 0;
};

/// Of one collective on a tensor of `bytes`, among `devices` that are spread evenly over `nodes`.
/// Nothing if that is not known, or overflows.
std::optional<Traffic> trafficOf(Exchange kind, std::int64_t bytes, std::int64_t devices,
                                 std::int64_t nodes, bool hierarchical);

/// Nothing if either is, or on overflow.
std::optional<Traffic> addTraffic(std::optional<Traffic> left, std::optional<Traffic> right);

}  // namespace proglint::parallel
