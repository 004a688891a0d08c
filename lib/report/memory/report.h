#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "analysis/memory/estimate.h"
#include "report/file_report.h"
#include "report/style.h"

namespace proglint {

/// Whole lines, to follow the program's headline.
std::string memoryText(Facts& facts, const MemoryEstimate& estimate, const Style& style);

/// A chart of bytes over steps for a terminal, with a mark under the peak.
std::string memoryChart(std::span<const std::int64_t> aliveBytes, const Style& style);

/// Members for the file's JSON object.
std::string memoryJson(Facts& facts, const MemoryEstimate& estimate);

/// minimalloc's table of buffers: the problem, or with offsets, the plan.
std::string memoryCsv(const Program& program, const MemoryEstimate& estimate, bool withOffsets);

/// The members that the page needs: those of memoryJson, where each op comes from, what it writes
/// and frees, and which steps make and free each tensor.
std::string memoryPageData(Facts& facts, const MemoryEstimate& estimate);

/// One page that needs no other file. Each program's `json` must be its memoryPageData.
void writeMemoryPage(std::ostream& out, const Batch& batch);

}  // namespace proglint
