#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/advice/advice.h"
#include "report/style.h"
#include "support/json_writer.h"

namespace proglint {

/// An item of advice for people. Code is between backticks.
struct AdviceWords {
  /// For programs: `batch`, `shape`, `recompute`, `mixed-precision`, `sharding`, `combined` or
  /// `idle-tensors`.
  std::string_view kind;
  /// What to do, in one sentence.
  std::string summary;
  /// How to do it, and at what cost, in paragraphs.
  std::vector<std::string> details;
};

AdviceWords wordsFor(Facts& facts, const AdviceItem& item);

/// Whole lines; none unless the budget is exceeded.
std::string adviceText(Facts& facts, const Style& style);

/// The member `advice`.
void writeAdvice(JsonWriter& json, Facts& facts);

}  // namespace proglint
