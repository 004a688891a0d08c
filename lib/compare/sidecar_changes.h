#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

struct SidecarChange {
  /// The new side's file, or the old one if it was removed.
  std::string path;
  /// In that file; 0 for all of it.
  std::int64_t line = 0;
  /// "added", "removed", "unreadable", "labels", "port" or "value".
  std::string_view kind;
  /// A caller of the old model would fail, or read a result wrongly.
  bool breaking = false;
  /// One line, which starts with the file's name.
  std::string message;
};

/// By what the files say, so comments, quoting and the order of keys are no change.
std::vector<SidecarChange> compareSidecars(Facts& before, Facts& after);

}  // namespace proglint
