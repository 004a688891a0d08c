#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "edit/editor.h"
#include "edit/fixes/change.h"
#include "semantics/facts.h"
#include "targets/pitfalls/condition.h"
#include "targets/target.h"

namespace proglint {

/// One rewrite's turn on one version of a program, for one target.
struct RewriteRound {
  Facts& facts;
  Editor& editor;
  const Target& target;
  /// Where each op was in the input.
  std::span<const Place> origins;
  std::vector<Change>& changes;

  /// For the report. `what` follows the op's type: "written as `batch_norm`".
  void record(const Op& op, std::string what) const;
  /// The same for a change to the whole file.
  void record(std::string what) const;
  /// The places of the target's pitfalls whose profile names this rewrite.
  [[nodiscard]] std::vector<std::vector<Link>> pitfallsFor(std::string_view rewrite) const;
};

/// Replaces something that a target refuses by what computes the same. It runs again until it edits
/// nothing, and what it leaves unused is removed afterwards. To add one, write a file in this
/// folder that defines `proglint::rewrites::NAME`, and give it a row in rewrites.inc.
struct Rewrite {
  /// FormatRules::profileName, or "any".
  std::string_view format;
  void (*apply)(const RewriteRound&);
};

std::span<const Rewrite> allRewrites();

namespace rewrites {
#define PROGLINT_REWRITE(format, name) void name(const RewriteRound& round);
#include "edit/adapters/rewrites.inc"
#undef PROGLINT_REWRITE
}  // namespace rewrites

}  // namespace proglint
