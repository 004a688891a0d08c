#pragma once

#include <string>
#include <vector>

namespace proglint {

struct Release;

/// What the user tells the analyses that the file does not.
struct AnalysisOptions {
  /// Null for the one that fits the file.
  const Release* release = nullptr;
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
