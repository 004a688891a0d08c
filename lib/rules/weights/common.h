#pragma once

#include <string>

#include "analysis/weights/weights.h"
#include "rules/context.h"
#include "support/files.h"

namespace proglint::rules {

/// Skips the running rule if nobody looked for the weights.
inline bool skipIfWeightsUnread(RuleContext& context) {
  if (context.facts.get<Weights>().location.layout != WeightsLocation::Layout::Unread) return false;
  context.skip(context.facts.weights.chosen ? "you asked for the weights not to be read"
                                            : "a program on standard input needs --weights");
  return true;
}

/// Whether there are weights to examine. Skips the running rule if there should be some.
inline bool weightsAtHand(RuleContext& context) {
  const auto& weights = context.facts.get<Weights>();
  if (weights.found()) return true;
  if (context.facts.get<Parameters>().all.empty() || skipIfWeightsUnread(context)) return false;
  context.skip(weights.location.chosen ? "no weights at --weights"
                                       : "no weights file beside the program");
  return false;
}

/// Sets the variable, and in PIR the op that defines it.
inline Finding& aboutParameter(Finding& finding, RuleContext& context, const StoredParameter& one) {
  if (one.parameter.op) finding.at(context.program[one.parameter.op]);
  return finding.about(one.parameter.name)
      .data("weights", fromPath(context.facts.get<Weights>().fileOf(one)));
}

inline std::string fileNameOf(const std::filesystem::path& path) {
  return fromPath(path.filename());
}

}  // namespace proglint::rules
