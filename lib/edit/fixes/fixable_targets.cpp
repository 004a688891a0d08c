#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "edit/fixes/fixable.h"
#include "edit/fixes/fixer.h"
#include "edit/fixes/target_check.h"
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

}  // namespace

void markFixableForTargets(Facts& facts, const FilePolicy& policy, std::span<Diagnostic> findings) {
  for (const auto& target : policy.settings->rules.targets) {
    if (std::ranges::find(findings, target->label, &Diagnostic::target) == findings.end()) continue;
    const auto fixed = tryFix(facts, policy, target);
    if (!fixed) continue;
    for (Diagnostic& found : findings) {
      if (found.target != target->label ||
          std::ranges::find(fixed->targetWarnings, found.rule, &Diagnostic::rule) !=
              fixed->targetWarnings.end()) {
        continue;
      }
      found.fixable = true;
      found.help = fmt::format("run `proglint fix {} --target {} -o OUT/`{}{}",
                               facts.path.empty() ? "PATH" : facts.path, target->label,
                               found.help.empty() ? "" : "; or ", found.help);
    }
  }
}

}  // namespace proglint
