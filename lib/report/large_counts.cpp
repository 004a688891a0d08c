#include "report/large_counts.h"

#include <fmt/format.h>

#include <string_view>

namespace proglint {

std::string scaledCount(std::optional<std::int64_t> count) {
  if (!count) return "unknown";
  if (*count < 1000) return std::to_string(*count);
  auto value = static_cast<double>(*count) / 1000;
  std::string_view units = "kMGTPE";
  while (value >= 999.5) {
    value /= 1000;
    units.remove_prefix(1);
  }
  return fmt::format("{:.3g} {}", value, units.front());
}

std::string formatFlops(std::int64_t flops) {
  return scaledCount(flops) + (flops < 1000 ? " FLOPs" : "FLOPs");
}

}  // namespace proglint
