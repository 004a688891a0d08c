#include "analysis/memory/plan_validator.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace proglint {
namespace {

struct ArenaEvent {
  std::uint32_t step = 0;
  /// Within a step, all arrive before any leaves.
  bool leaves = false;
  std::size_t buffer = 0;

  auto operator<=>(const ArenaEvent&) const = default;
};

}  // namespace

std::optional<std::string> planFault(std::span<const Buffer> buffers, const Plan& plan,
                                     std::int64_t alignment) {
  if (plan.offsets.size() != buffers.size()) return "not every buffer has an offset";
  std::vector<ArenaEvent> events;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const std::int64_t offset = plan.offsets[i];
    if (offset < 0 || offset > plan.bytes - buffers[i].bytes)
      return fmt::format("buffer {} is outside the arena", i);
    if (offset % alignment != 0) return fmt::format("buffer {} is not aligned", i);
    if (buffers[i].bytes == 0) continue;
    events.push_back({buffers[i].first, false, i});
    events.push_back({buffers[i].last, true, i});
  }
  std::ranges::sort(events);

  std::map<std::int64_t, std::size_t> occupantByEnd;
  for (const ArenaEvent& event : events) {
    const std::int64_t begin = plan.offsets[event.buffer];
    const std::int64_t end = begin + buffers[event.buffer].bytes;
    if (event.leaves) {
      occupantByEnd.erase(end);
      continue;
    }
    const auto above = occupantByEnd.upper_bound(begin);
    if (above != occupantByEnd.end() && plan.offsets[above->second] < end) {
      return fmt::format("buffers {} and {} overlap at step {}", above->second, event.buffer,
                         event.step);
    }
    occupantByEnd.emplace_hint(above, end, event.buffer);
  }
  return std::nullopt;
}

}  // namespace proglint
