#pragma once

#include <span>
#include <vector>

#include "edit/editor.h"
#include "edit/fixes/change.h"
#include "edit/fixes/safe_fixes.h"
#include "semantics/facts.h"

namespace proglint {

/// One round of fixes on one version of a program.
struct FixRound {
  Facts& facts;
  const SafeFixes& allowed;
  Editor& editor;
  /// Where each op was in the input.
  std::span<const Place> origins;
  std::vector<Change>& changes;
};

/// Records the edits that mend the findings of a kind that has a rule, as far as is allowed.
/// What they leave unused is for the next round.
void applyFix(FixKind kind, const FixRound& round);

}  // namespace proglint
