#include "rules/weights/common.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::weights_missing {
namespace {

void check(RuleContext& context) {
  const ParameterTotals& totals = context.facts.get<Parameters>().totals;
  const bool given = !context.facts.weights.path.empty() && context.facts.weights.chosen;
  // Other programs get their values from a startup program or from a checkpoint.
  if (totals.count == 0 || (!given && !context.facts.get<Roles>().isExport())) return;
  const auto& weights = context.facts.get<Weights>();
  if (skipIfWeightsUnread(context) || weights.found()) return;
  const std::string& path = weights.location.path;
  context
      .report(given ? fmt::format("there are no weights at {}", path)
                    : fmt::format("there is no {} beside the program", fileNameOf(toPath(path))))
      .detail(fmt::format("Paddle cannot load the program without its {} ({}{}).",
                          counted(totals.count, "parameter"), totals.unsized > 0 ? "at least " : "",
                          formatBytes(totals.bytes)))
      .help(given ? "give --weights the combined file, or the folder with one file per variable"
                  : "copy the weights beside it, or name them with --weights; if they are kept "
                    "elsewhere on purpose, pass --no-weights")
      .data("weights", path)
      .data("parameters", totals.count)
      .data("bytes", totals.bytes);
}

}  // namespace

extern const Rule kRule{
    .name = "weights-missing",
    .group = Group::Weights,
    .severity = Severity::Warning,
    .summary = "An export has parameters, and no weights beside it or at `--weights`.",
    .why =
        "Paddle cannot load the model, and proglint cannot check the weights. It is only a warning "
        "because many repositories keep weights elsewhere. Training and startup programs are saved "
        "without such a file and are not reported. Paddle's error is `LoadCombine operator fails "
        "to open file`.",
    .example = "`inference.pdmodel` was copied without `inference.pdiparams`.",
    .remedy =
        "Copy the weights beside the program, name them with `--weights`, or pass `--no-weights`.",
    .check = check,
};

}  // namespace proglint::rules::weights_missing
