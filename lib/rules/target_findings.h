#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/context.h"
#include "targets/obstacle.h"
#include "targets/pitfalls/pitfalls.h"
#include "targets/verdict.h"

namespace proglint {

/// The user's targets, each once. With none, the running rule is idle.
std::vector<Target> chosenTargets(RuleContext& context);

/// Those that read the program's format. The running rule is skipped for the others.
std::vector<Target> readingTargets(RuleContext& context);

/// The releases of Paddle that read it. With none, the running rule is idle.
std::vector<Target> readingPaddleTargets(RuleContext& context);

/// One finding for all of `obstacles`, which must not be empty, at the first of them. The message
/// is `lead` and the first few; `related` and the data have each with its count and first place.
Finding reportObstacles(RuleContext& context, const Target& target, std::string_view lead,
                        const Obstacles& obstacles);

/// The same for patterns that the target gets wrong, whose names it adds to the data.
Finding reportPitfalls(RuleContext& context, const Target& target, std::string_view lead,
                       const std::vector<Pitfall>& pitfalls);

/// Ends a finding with `advice`, after the nearest release that passes `test` if there is
/// one.
void adviseRelease(RuleContext& context, const Target& target, Finding finding,
                   std::string_view advice, TargetTest test = loads);

/// Paddle Inference as it comes, of the release that the program is checked for.
Target defaultPredictor(const Facts& facts);

/// The command that rewrites the model for the target, in backticks.
std::string fixCommand(const Facts& facts, const Target& target);

}  // namespace proglint
