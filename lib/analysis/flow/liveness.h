#pragma once

#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// What an export computes, stores or declares for nothing. It errs toward live: all of it can be
/// removed without changing a result.
class Liveness {
 public:
  explicit Liveness(Facts& facts);

  /// False unless the program is an export with outputs: in any other, a caller may fetch any
  /// variable. Then every op is live and only unusedVariables() has entries.
  [[nodiscard]] bool known() const { return known_; }

  /// It reaches an output or a `--keep` variable, or has a side effect.
  [[nodiscard]] bool isLive(OpId op) const { return live_[op]; }

  /// Dead ops that pass values to one another, each group in program order. Feeds and PIR's
  /// parameter and data ops are in none. The ops inside a dead op's blocks are in its group.
  [[nodiscard]] const std::vector<std::vector<OpId>>& deadRegions() const { return deadRegions_; }

  /// The feed or data ops whose value reaches no output.
  [[nodiscard]] const std::vector<OpId>& unusedFeeds() const { return unusedFeeds_; }

  /// Persistable tensors that no op reads or, PIR's own definition aside, writes.
  [[nodiscard]] const std::vector<VarId>& unusedParameters() const { return unusedParameters_; }

  /// The other declarations of a ProgramDesc that no slot or attribute names.
  [[nodiscard]] const std::vector<VarId>& unusedVariables() const { return unusedVariables_; }

 private:
  void findUnnamed(Facts& facts);

  bool known_ = false;
  IdMap<OpId, bool> live_;
  std::vector<std::vector<OpId>> deadRegions_;
  std::vector<OpId> unusedFeeds_;
  std::vector<VarId> unusedParameters_;
  std::vector<VarId> unusedVariables_;
};

}  // namespace proglint
