#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "config/settings.h"
#include "edit/fixes/change.h"
#include "semantics/facts.h"

namespace proglint {

using Targets = std::span<const std::shared_ptr<const Target>>;

/// A binary ProgramDesc if a target does not read the program's format; else nothing.
std::optional<Format> formatNeededBy(Targets targets, const Program& program);

/// What `check --target` finds about the targets, of the rules that are on.
std::vector<Diagnostic> findingsOnTargets(Facts& result, const Settings& settings, Targets targets);

/// The release that a program is converted for. That is on a GPU if the `original` does not run on
/// a CPU either.
std::shared_ptr<const Target> targetOfConversion(const Program& original, const Release& release);

Diagnostic diagnoseRefusals(std::span<const Refusal> refusals, const Release& release);

}  // namespace proglint
