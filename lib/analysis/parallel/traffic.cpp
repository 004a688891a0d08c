#include "analysis/parallel/traffic.h"

#include "support/checked.h"

namespace proglint::parallel {

namespace {

/// For 0 up to 2^62. `llround` would bring the maths library into every start.
std::int64_t rounded(double value) { return (static_cast<std::int64_t>(2 * value) + 1) / 2; }

}  // namespace

std::optional<Traffic> trafficOf(Exchange kind, std::int64_t bytes, std::int64_t devices,
                                 std::int64_t nodes, bool hierarchical) {
  const auto all = static_cast<double>(devices);
  const auto apart = static_cast<double>(nodes);
  // In multiples of `bytes`. A ring has a link for each device, of which one a node leads out.
  const double crossing = nodes > 1 ? apart / all : 0;
  double total = 0;
  double between = 0;
  switch (kind) {
    case Exchange::AllReduce:
      // Hierarchically each node reduces to one device, these make a ring, and each broadcasts.
      total = 2 * (all - 1);
      between = hierarchical ? 2 * (apart - 1) : total * crossing;
      break;
    case Exchange::AllGather:
      total = all * (all - 1);
      between = total * crossing;
      break;
    case Exchange::ReduceScatter:
      total = all - 1;
      between = total * crossing;
      break;
    case Exchange::AllToAll:
      total = all - 1;
      between = all - all / apart;
      break;
    case Exchange::Reduce:
    case Exchange::Broadcast:
    case Exchange::Send:
    case Exchange::Barrier:
      total = all - 1;
      between = apart - 1;
      break;
    default:
      return std::nullopt;
  }
  const auto size = static_cast<double>(bytes);
  if (total * size >= 0x1p62) return std::nullopt;
  const std::int64_t outward = rounded(between * size);
  return Traffic{rounded(total * size) - outward, outward};
}

std::optional<Traffic> addTraffic(std::optional<Traffic> left, std::optional<Traffic> right) {
  if (!left || !right) return std::nullopt;
  const auto within = checkedAdd(left->withinNodes, right->withinNodes);
  const auto between = checkedAdd(left->betweenNodes, right->betweenNodes);
  if (!within || !between) return std::nullopt;
  return Traffic{*within, *between};
}

}  // namespace proglint::parallel
