#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/memory/report.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::size_t kChartColumns = 64;
constexpr std::size_t kMostColumnsPerStep = 4;
constexpr int kChartRows = 6;
constexpr std::size_t kChartLabelWidth = 12;
/// A cell from empty to full.
constexpr std::string_view kChartCells = " _.:#";

/// Steps that share a column show their highest, so that the peak is never lost.
std::vector<std::int64_t> chartColumns(std::span<const std::int64_t> alive) {
  const std::size_t steps = alive.size();
  const std::size_t count = steps >= kChartColumns
                                ? kChartColumns
                                : steps * std::min(kMostColumnsPerStep, kChartColumns / steps);
  std::vector<std::int64_t> columns;
  for (std::size_t column = 0; column < count; ++column) {
    const std::size_t from = column * steps / count;
    const std::size_t to = std::max(from + 1, (column + 1) * steps / count);
    columns.push_back(std::ranges::max(alive.subspan(from, to - from)));
  }
  return columns;
}

}  // namespace

std::string memoryChart(std::span<const std::int64_t> aliveBytes, const Style& style) {
  const auto columns = chartColumns(aliveBytes);
  const auto highest = std::ranges::max_element(columns);
  if (*highest == 0) return "";
  constexpr int kLevels = static_cast<int>(kChartCells.size()) - 1;
  std::string out;
  for (int row = kChartRows - 1; row >= 0; --row) {
    std::string cells;
    for (const std::int64_t bytes : columns) {
      const double share = static_cast<double>(bytes) / static_cast<double>(*highest);
      const int level = static_cast<int>(std::ceil(share * kChartRows * kLevels)) - row * kLevels;
      cells += kChartCells[std::clamp(level, 0, kLevels)];
    }
    cells.erase(cells.find_last_not_of(' ') + 1);
    const std::string label = row == kChartRows - 1 ? formatBytes(*highest) : "";
    out += fmt::format("{:>{}} |{}\n", label, kChartLabelWidth, style.paint(style.cyan, cells));
  }
  std::string axis(columns.size(), '-');
  axis[highest - columns.begin()] = '^';
  out += fmt::format("{:>{}} +{}\n", 0, kChartLabelWidth, axis);
  const std::string last = fmt::format(" {}", aliveBytes.size() - 1);
  return out + fmt::format("{:>{}}  0{:>{}}\n", "step", kChartLabelWidth, last, columns.size() - 1);
}

}  // namespace proglint
