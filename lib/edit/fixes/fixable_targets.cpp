#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "edit/fixes/fixable.h"
#include "edit/fixes/fixer.h"
#include "edit/fixes/target_check.h"
#include "rules/target_findings.h"
#include "support/contains.h"
#include "support/usage_error.h"
#include "targets/target.h"

namespace proglint {
namespace {

/// Nothing if `fix` would refuse.
std::optional<FixedProgram> tryFix(Facts& facts, const FilePolicy& policy,
                                   const std::shared_ptr<const Target>& target) {
  try {
    const SourceProgram source(*facts.program.encoded);
    Facts own(source.program, {.release = facts.options.release});
    FixOptions options{.policy = policy, .targets = {target}};
    options.policy.settings = policy.configured;
    options.format = formatNeededBy(options.targets, source.program);
    FixedProgram fixed = fixProgram(source, own, options);
    if (fixed.errors.empty()) return fixed;
  } catch (const UsageError&) {
    // The finding's own help then says what to do.
    return std::nullopt;
  }
  return std::nullopt;
}

/// What keeps Paddle from loading an export is reported with no target.
bool mayBeRewritten(const Diagnostic& found) {
  return isOneOf(found.rule, {"bad-interface", "corrupt-program"}) && !found.opType.empty();
}

bool remains(const FixedProgram& fixed, const Diagnostic& found) {
  if (mayBeRewritten(found)) {
    return std::ranges::none_of(fixed.changes, [&](const Change& change) {
      return change.kind == FixKind::Target && change.place == found.place;
    });
  }
  return std::ranges::find(fixed.targetWarnings, found.rule, &Diagnostic::rule) !=
         fixed.targetWarnings.end();
}

}  // namespace

void markFixableForTargets(Facts& facts, const FilePolicy& policy, std::span<Diagnostic> findings) {
  for (const auto& target : policy.settings->rules.targets) {
    const auto concerns = [&](const Diagnostic& found) {
      return found.target == target->label || (mayBeRewritten(found) && !found.fixable);
    };
    if (std::ranges::none_of(findings, concerns)) continue;
    const auto fixed = tryFix(facts, policy, target);
    if (!fixed) continue;
    for (Diagnostic& found : findings) {
      if (!concerns(found) || remains(*fixed, found)) continue;
      found.fixable = true;
      found.help = fmt::format("run {}{}{}", fixCommand(facts, *target),
                               found.help.empty() ? "" : "; or ", found.help);
    }
  }
}

bool mendsDefaultPredictor(Facts& facts, const FilePolicy& policy) {
  return tryFix(facts, policy, std::make_shared<const Target>(defaultPredictor(facts))).has_value();
}

}  // namespace proglint
