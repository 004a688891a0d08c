#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "edit/fixes/change.h"
#include "ir/program.h"
#include "report/style.h"

namespace proglint {

struct SizeChange {
  std::int64_t before = 0;
  std::int64_t after = 0;
};

/// All that one run of `fix` did.
struct FixOutcome {
  enum class Status : std::uint8_t {
    Written,
    DryRun,
    Unchanged,  ///< In place, with nothing to fix.
    Refused,    ///< The diagnostics say why.
  };

  Status status = Status::Written;
  std::string input;
  /// Empty for a dry run with no output given.
  std::string output;
  Format format = Format::Protobuf;
  bool converted = false;
  std::vector<Refusal> refusals;
  std::vector<Change> changes;
  std::vector<std::string> notes;
  SizeChange program;
  SizeChange weights;
  /// Beside the program.
  std::vector<std::string> filesWritten;
  std::vector<std::string> filesRemoved;
};

std::string fixText(const FixOutcome& outcome, const Style& style);

/// The members of the file's object.
std::string fixJson(const FixOutcome& outcome);

}  // namespace proglint
