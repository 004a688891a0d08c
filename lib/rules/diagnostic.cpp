#include "rules/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace proglint {
namespace {

constexpr std::array<std::string_view, 3> kSeverityNames{"note", "warning", "error"};

}  // namespace

std::string_view severityName(Severity severity) {
  return kSeverityNames[static_cast<std::size_t>(severity)];
}

std::optional<Severity> severityNamed(std::string_view name) {
  const auto found = std::ranges::find(kSeverityNames, name);
  if (found == kSeverityNames.end()) return std::nullopt;
  return static_cast<Severity>(found - kSeverityNames.begin());
}

std::string formatPlace(const Place& place) {
  if (!place.block) return "";
  return place.op ? fmt::format("block {}, op {}", *place.block, *place.op)
                  : fmt::format("block {}", *place.block);
}

}  // namespace proglint
