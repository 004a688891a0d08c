#include <algorithm>

#include "analysis/weights/initial_values.h"
#include "ops/traits.h"
#include "rules/weights/common.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::weights_untrained {
namespace {

/// A model of one or two layers that no toolkit is set up for is an example, and never was trained.
bool isToyModel(const Facts& facts, const InitialValues& initial) {
  return initial.everywhere && initial.layers.size() <= 2 &&
         std::ranges::all_of(facts.sidecars, [](const SidecarFile& file) {
           return file.kind == SidecarFile::Kind::ParameterInfo;
         });
}

void check(RuleContext& context) {
  if (!context.facts.get<Roles>().isExport())
    return context.idle("the program is not an inference export");
  if (!weightsAtHand(context)) return;
  const auto& weights = context.facts.get<Weights>();
  if (weights.stored.empty()) return;
  if (!weights.areComplete()) {
    return context.skip(weights.hasLfsPointer() ? "the weights are a Git LFS pointer"
                                                : "the weights do not fit the program");
  }
  const auto& initial = context.facts.get<InitialValues>();
  if (initial.layers.empty()) return;
  std::vector<std::string_view> names;
  names.reserve(initial.layers.size());
  for (const auto& layer : initial.layers) names.push_back(layer.parameter->parameter.name);
  const Op& first = context.program[initial.layers.front().op];
  const std::string file =
      weights.isCombined() ? fileNameOf(toPath(weights.location.path)) : "the export";
  const bool areNorms = first.is(Trait::BatchNorm);
  std::string_view problem = areNorms ? "norms" : "head";
  std::string message =
      areNorms
          ? fmt::format("{} in {} never saw any data", counted(names.size(), "batch norm"), file)
          : fmt::format("the last layer was never trained: {} in {} {} all 0", quotedList(names),
                        file, names.size() == 1 ? "is" : "are");
  if (initial.everywhere) {
    problem = "all";
    message = fmt::format("the weights in {} were never trained", file);
  }
  Finding finding = context.report(std::move(message));
  finding.at(first)
      .about(names.front())
      .severity(isToyModel(context.facts, initial) ? Severity::Note : Severity::Warning)
      .detail(initial.everywhere || areNorms
                  ? fmt::format("The layers of {} still hold the zeros and ones that Paddle "
                                "initializes them with, so the results are meaningless.",
                                quotedList(names))
                  : "Every other layer differs from its initial values, so this one was probably "
                    "skipped when the checkpoint was loaded.")
      .help(initial.everywhere ? "load the checkpoint before exporting, and check that its path "
                                 "exists: toolkits continue without it"
                               : "export with the config and the number of classes that were used "
                                 "in training, and look for \"skip loading\" in the log")
      .data("weights", weights.location.path)
      .data("problem", problem)
      .data("parameters", names);
}

}  // namespace

extern const Rule kRule{
    .name = "weights-untrained",
    .group = Group::Weights,
    .severity = Severity::Warning,
    .milder = Severity::Note,
    .summary = "An export's weights, or some layers of them, are still at their initial values.",
    .why =
        "The checkpoint was not loaded before the export, or a layer of another shape was skipped. "
        "The model runs, and returns noise. The test is exact: means and biases are all 0, and "
        "variances and scales all 1. It looks at the whole model, at each batch norm, and at the "
        "bias of the last layer. It is a note for a model of one or two such layers with no "
        "sidecar.",
    .example = "The path of the checkpoint has a typo, and the export script only logs that.",
    .remedy = "Load the checkpoint with the config that it was trained with, and export again.",
    .check = check,
};

}  // namespace proglint::rules::weights_untrained
