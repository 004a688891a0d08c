#include <fmt/format.h>

#include <iterator>
#include <unordered_set>

#include "report/memory/report.h"
#include "support/text.h"

namespace proglint {
namespace {

/// minimalloc's reader knows no quoting, and a spreadsheet would run a cell that starts with a
/// sign.
std::string csvIdentifier(std::string_view name) {
  std::string id = printable(name);
  for (char& letter : id) {
    if (letter == ',' || letter == '"' || letter == '#' || letter == ' ') letter = '_';
  }
  if (id.empty() || id.find_first_of("=+-@") == 0) id.insert(0, 1, '_');
  return id;
}

}  // namespace

std::string memoryCsv(const Program& program, const MemoryEstimate& estimate, bool withOffsets) {
  const MemoryUsage& usage = estimate.usage;
  const std::int64_t alignment = estimate.alignment;
  const std::string alignmentCell = alignment > 1 ? fmt::format(",{}", alignment) : "";
  std::string out = fmt::format("id,lower,upper,size{}{}\n", alignment > 1 ? ",alignment" : "",
                                withOffsets ? ",offset" : "");
  std::unordered_set<std::string> taken;
  for (std::size_t i = 0; i < usage.tensors.size(); ++i) {
    std::string id = csvIdentifier(program[usage.tensors[i].var].name);
    if (!taken.insert(id).second) id += fmt::format("#{}", i);
    const Buffer& buffer = usage.buffers[i];
    fmt::format_to(std::back_inserter(out), "{},{},{},{}{}", id, buffer.first, buffer.last + 1,
                   buffer.bytes, alignmentCell);
    out += withOffsets ? fmt::format(",{}\n", estimate.plan.offsets[i]) : "\n";
  }
  return out;
}

}  // namespace proglint
