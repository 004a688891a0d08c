#include "edit/fixes/fixable.h"

#include <algorithm>
#include <set>
#include <utility>

#include <optional>
#include "analysis/flow/liveness.h"
#include "edit/export/destination.h"
#include "edit/export/weights_transfer.h"
#include "edit/fixes/safe_fixes.h"
#include "ops/traits.h"
#include "rules/context.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

/// The ops and inputs that the first round of fixes removes.
class Removals {
 public:
  Removals(Facts& facts, const SafeFixes& fixes) {
    for (const OpId op : fixes.deadOps(facts)) ops_.insert(placeOf(facts.program[op]));
    for (const UnusedInput* input : fixes.inputs(facts))
      inputs_.emplace(placeOf(facts.program[input->op]), input->slot->name);
  }

  [[nodiscard]] bool hasOp(const Place& place) const { return ops_.contains(place); }

  [[nodiscard]] bool hasInputOf(const Diagnostic& found) const {
    return std::ranges::any_of(found.data, [&](const auto& datum) {
      const auto* slot = std::get_if<std::string>(&datum.second);
      return datum.first == "slot" && slot != nullptr && inputs_.contains({found.place, *slot});
    });
  }

 private:
  std::set<Place> ops_;
  std::set<std::pair<Place, std::string_view>> inputs_;
};

bool weightsCanBeRewritten(Facts& facts) {
  try {
    const Destination inPlace = chooseDestination({.input = toPath(facts.path)}, facts);
    return WeightsTransfer(facts, inPlace).obstacle().empty();
  } catch (const UsageError&) {
    return false;
  }
}

bool mendsParameters(Facts& facts, const SafeFixes& fixes) {
  const std::size_t unwanted = fixes.unwantedParameters(facts).size();
  return unwanted > 0 && fixes.parameters(facts).size() == unwanted && weightsCanBeRewritten(facts);
}

bool mendsTrainingOps(Facts& facts, const Removals& removals) {
  return std::ranges::all_of(facts.program.ops, [&](const Op& op) {
    const bool isLeftOver =
        op.is(Trait::Optimizer) || (op.is(Trait::Gradient) && !facts.get<Liveness>().isLive(op.id));
    return !isLeftOver || removals.hasOp(placeOf(op));
  });
}

}  // namespace

void markFixable(Facts& facts, const FilePolicy& policy, std::span<Diagnostic> findings) {
  const SafeFixes fixes(facts, findings, policy, *policy.configured);
  std::optional<Removals> known;
  const auto removals = [&]() -> const Removals& {
    return known ? *known : known.emplace(facts, fixes);
  };
  for (Diagnostic& found : findings) {
    if (found.rule == "debug-info") {
      found.fixable = fixes.stripsCallStacks();
    } else if (isOneOf(found.rule, {"dead-op", "unused-input"})) {
      found.fixable = removals().hasOp(found.place) || removals().hasInputOf(found);
    } else if (found.rule == "training-op-in-inference") {
      found.fixable = mendsTrainingOps(facts, removals());
    } else if (found.rule == "unused-parameter") {
      found.fixable = mendsParameters(facts, fixes);
    } else if (found.rule == "default-predictor" && found.target.empty()) {
      found.fixable = mendsDefaultPredictor(facts, policy);
    } else if (found.rule == "unused-variable") {
      found.fixable = !fixes.variables(facts).empty();
    }
  }
}

}  // namespace proglint
