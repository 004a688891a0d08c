#pragma once

#include <string>

namespace proglint {

/// One file's path as others need it, however it was typed. All have `/` between folders.
struct PathNames {
  std::string absolute;
  /// From the config's folder, for its patterns.
  std::string inConfig;
  /// From the Git repository or else the working folder, for CI services. Absolute if outside.
  std::string inRepository;
  /// From the Git repository, or else the config's folder, or else the working folder; for
  /// fingerprints and baselines.
  std::string stable;
  /// The file lies in an archive, and `inRepository` is the archive's.
  bool inArchive = false;
};

}  // namespace proglint
