#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

#include "rules/diagnostic.h"

namespace proglint {

/// An accepted finding. The members are in the order by which a baseline is sorted.
struct BaselineEntry {
  std::string path;
  std::string rule;
  std::string fingerprint;
  Severity severity = Severity::Error;
  /// For whoever reviews the file; never compared.
  std::string message;

  auto operator<=>(const BaselineEntry&) const = default;
};

/// Throws UsageError if the file cannot be read, is no baseline or is of a later version.
std::vector<BaselineEntry> readBaseline(const std::string& file);

/// Sorted, with one finding a line.
std::string formatBaseline(std::vector<BaselineEntry> entries);

/// Whether a file that starts with `head` was written as a baseline.
bool looksLikeBaseline(std::string_view head);

}  // namespace proglint
