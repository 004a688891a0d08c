#pragma once

#include <string_view>
#include <vector>

#include "semantics/facts.h"
#include "targets/obstacle.h"
#include "targets/pitfalls/condition.h"
#include "targets/target.h"

namespace proglint {

/// A pattern of ops that a target has, and fails on or computes wrongly, with its places in one
/// program.
struct Pitfall {
  std::string_view name;
  /// Follows the type of the pattern's last op: "follows a convolution".
  std::string_view reason;
  /// "fails", "crashes", "hangs" or "differs".
  std::string_view effect;
  /// It is there even with the predictor's optional passes and oneDNN switched off.
  bool inPlainMode = false;
  bool needsOneDnn = false;
  /// The pass whose deletion cures it; empty if there is none.
  std::string_view pass;
  /// The adapter that writes an equal program without it; empty if there is none.
  std::string_view rewrite;
  /// Each chain of ops that has the pattern, in program order. Never empty.
  std::vector<std::vector<Link>> chains;

  /// Whether any setting of the predictor cures it. Otherwise the fault is in a kernel.
  [[nodiscard]] bool hasWayOut() const { return needsOneDnn || !pass.empty(); }
};

/// Those that the program has on the target's device and in its mode, by their first places.
std::vector<Pitfall> findPitfalls(const Target& target, Facts& facts);

/// One for each pitfall and type of its last op.
Obstacles asObstacles(const std::vector<Pitfall>& pitfalls);

}  // namespace proglint
