#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace proglint {

enum class Release : std::uint8_t { Paddle26, Paddle33 };

/// What the user tells the analyses that the file does not.
struct AnalysisOptions {
  /// By default the one that fits the file.
  std::optional<Release> release;
  /// Block 0's skip list.
  std::vector<std::string> keep;
  /// Persistable variables that may be freed all the same.
  std::vector<std::string> unpersist;
  /// Each c_broadcast of an unpersisted variable starts a new life of it.
  bool shard = false;
  /// The program is only the forward or only the backward half.
  bool partial = false;
  /// A weights file or folder; empty to look beside the program.
  std::string weightsPath;
  bool readWeights = true;
};

}  // namespace proglint
