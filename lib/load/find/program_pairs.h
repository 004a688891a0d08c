#pragma once

#include <string>
#include <vector>

namespace proglint {

/// The paths of an old and a new program. One is empty if only the other side has it.
struct ProgramPair {
  std::string before;
  std::string after;
};

/// What the two paths of `diff` stand for. Programs in folders are paired by their path within,
/// then without its extension, and then as the only two left in a subfolder. `/dev/null`, which is
/// what git passes, stands for no program. Throws UsageError.
std::vector<ProgramPair> pairPrograms(const std::string& before, const std::string& after);

}  // namespace proglint
