#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "report/check/listing.h"
#include "report/large_counts.h"
#include "report/summary/summary.h"
#include "support/files.h"
#include "support/text.h"

namespace proglint {
namespace {

/// "25,557,032"
std::string groupedDigits(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

/// With the paths cut after `depth` names, and the layers that then share one added up.
std::vector<LayerCost> layersAtDepth(std::span<const LayerCost> layers, std::size_t depth) {
  std::vector<LayerCost> groups;
  std::map<std::string, std::size_t> places;
  for (const LayerCost& layer : layers) {
    std::size_t end = 0;
    for (std::size_t level = 0; level < depth && end < layer.layer.size(); ++level)
      end = layer.layer.find('/', end + 1);
    const auto [place, isNew] = places.try_emplace(
        end < layer.layer.size() ? layer.layer.substr(0, end + 1) : layer.layer, groups.size());
    if (isNew) groups.push_back({place->first});
    groups[place->second].add(layer);
  }
  return groups;
}

class SummaryPage {
 public:
  SummaryPage(std::string& out, const Summary& summary, const Style& style)
      : out_(out), summary_(summary), style_(style) {}

  void ports(std::string_view title, std::span<const PortSignature> all) {
    constexpr std::size_t kWidestName = 40;
    heading(title, all.empty() ? "none" : "");
    std::size_t width = 0;
    for (const PortSignature& port : all) {
      width = std::max(width, std::min(port.name.size(), kWidestName));
    }
    for (const PortSignature& port : all) {
      out_ += fmt::format("  {:{}}  ", printable(port.name), width);
      appendWrapped(out_, port.typeText(), 4);
    }
  }

  void limits(Facts& facts) {
    const auto& all = facts.get<SizeLimits>().all;
    if (!all.empty()) heading("limits", "");
    for (const SizeLimit& limit : all) {
      appendWrapped(out_ += "  ",
                    fmt::format("{}, {}", facts.program[limit.input].displayName(),
                                limit.describe(facts.program)),
                    4);
    }
  }

  void layers() {
    constexpr std::size_t kFewestRows = 6;
    constexpr std::size_t kMostRows = 12;
    constexpr std::size_t kDeepest = 8;
    if (summary_.layers.empty()) return;
    const auto& flops = summary_.total.flops;
    heading("layers", flops ? formatFlops(*flops) + " in convolutions and matrix products"
                            : "some FLOPs are unknown; for dynamic inputs, give --shape");
    for (const auto& [name, dims] : summary_.sizes.inputs)
      appendWrapped(out_ += "  ", fmt::format("with {} {}", name, formatDims(dims)), 4);
    std::vector<LayerCost> rows;
    for (std::size_t depth = 1; depth <= kDeepest && rows.size() < kFewestRows; ++depth)
      rows = layersAtDepth(summary_.layers, depth);
    std::ranges::stable_sort(rows, std::greater(), [](const LayerCost& row) {
      return std::tuple(!row.flops, row.flops, row.parameters);
    });
    if (rows.size() > kMostRows) {
      LayerCost rest{counted(rows.size() - kMostRows + 1, "other")};
      for (; rows.size() >= kMostRows; rows.pop_back()) rest.add(rows.back());
      rows.push_back(rest);
    }
    out_ += fmt::format("  {:>8}  {:>13}  layer\n", "FLOPs", "parameters");
    for (const LayerCost& row : rows) {
      out_ +=
          fmt::format("  {:>8}  {:>13}  ", scaledCount(row.flops), groupedDigits(row.parameters));
      appendWrapped(out_, row.layer.empty() ? "(no layer)" : row.layer, 4);
    }
  }

  void sidecars(std::span<const SidecarFile> all) {
    if (!all.empty()) heading("sidecars", "");
    for (const SidecarFile& sidecar : all)
      appendWrapped(out_ += "  ", fromPath(toPath(sidecar.path).filename()), 4);
  }

  void ops() {
    heading("ops", counted(summary_.opCounts.size(), "type"));
    std::vector<std::string> cells;
    std::size_t width = 1;
    for (const auto& [type, count] : summary_.opCounts) {
      const std::size_t digits = std::to_string(summary_.opCounts.front().second).size();
      cells.push_back(fmt::format("  {:>{}} {}", count, digits, printable(type)));
      width = std::max(width, cells.back().size());
    }
    // Down the columns, so that the counts fall as the eye goes.
    const std::size_t columns = std::max<std::size_t>(kTerminalWidth / width, 1);
    const std::size_t rows = (cells.size() + columns - 1) / columns;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t at = row; at < cells.size(); at += rows) {
        out_ +=
            at + rows < cells.size() ? fmt::format("{:{}}", cells[at], width) : cells[at] + "\n";
      }
    }
  }

  void parameters(const ParameterTotals& totals, const Weights& weights) {
    heading("parameters", totals.count == 0 ? "none" : describe(totals));
    for (const auto& [type, part] : summary_.parametersByType) {
      const bool alone = summary_.parametersByType.size() == 1;
      out_ += alone ? "  all " : "  ";
      appendWrapped(out_, std::string(dataTypeName(type)) + (alone ? "" : ": " + describe(part)),
                    4);
    }
    if (weights.found()) appendWrapped(out_ += "  ", describe(weights), 4);
  }

  void bytes(const Program& program) {
    heading("file",
            formatBytes(program.fileBytes) +
                (program.format == Format::Pbtxt
                     ? fmt::format(" of text; {} in binary form", formatBytes(summary_.byteTotal))
                     : ""));
    auto parts = summary_.byteParts;
    std::ranges::stable_sort(parts, std::greater(), &Summary::BytePart::bytes);
    for (const auto& part : parts) {
      if (part.bytes == 0) break;
      out_ += fmt::format(
          "  {:17}  {:>10}  {:5.1f}%\n", part.label, formatBytes(part.bytes),
          100.0 * static_cast<double>(part.bytes) / static_cast<double>(summary_.byteTotal));
    }
  }

  void targets() {
    heading("accepted by", summary_.targets.empty() ? "no known target" : "");
    std::map<std::string_view, std::vector<std::string_view>> releases;
    for (const std::string_view label : summary_.targets) {
      const std::size_t at = label.find('@');
      releases[label.substr(0, at)].push_back(label.substr(at + 1));
    }
    for (const auto& [name, all] : releases) {
      appendWrapped(out_ += "  ", fmt::format("{} {}", name, fmt::join(all, ", ")), 4);
    }
  }

 private:
  void heading(std::string_view title, std::string_view rest) {
    out_ +=
        fmt::format("\n{}{}{}\n", style_.paint(style_.bold, title), rest.empty() ? "" : ": ", rest);
  }

  static std::string describe(const ParameterTotals& totals) {
    return fmt::format(
        "{}, {} element{}, {}{}", counted(totals.count, "tensor"), groupedDigits(totals.elements),
        totals.elements == 1 ? "" : "s", formatBytes(totals.bytes),
        totals.unsized > 0 ? fmt::format(" ({} of no fixed size)", totals.unsized) : "");
  }

  static std::string describe(const Weights& weights) {
    const std::string place = weights.isCombined()
                                  ? fromPath(toPath(weights.location.path).filename())
                                  : "one file per parameter";
    if (weights.hasLfsPointer())
      return fmt::format("stored in {}, which is a Git LFS pointer", place);
    return fmt::format(
        "stored in {} ({}){}", place, formatBytes(weights.fileBytes),
        weights.matchProgram() ? "" : ", which does not match; run `proglint check`");
  }

  std::string& out_;
  const Summary& summary_;
  const Style& style_;
};

}  // namespace

std::string summaryText(Facts& facts, const Summary& summary, std::string_view path,
                        const Style& style) {
  std::string out = programHeadline(facts, path, style);
  SummaryPage page(out, summary, style);
  page.ports("inputs", summary.signature.inputs);
  page.limits(facts);
  page.ports("outputs", summary.signature.outputs);
  page.ops();
  page.parameters(facts.get<Parameters>().totals, facts.get<Weights>());
  page.layers();
  page.sidecars(facts.sidecars);
  page.bytes(facts.program);
  page.targets();
  return out;
}

}  // namespace proglint
