#include <algorithm>
#include <optional>

#include "analysis/weights/read_parameters.h"
#include "load/weights/values.h"
#include "ops/traits.h"
#include "rules/weights/common.h"
#include "semantics/def_use.h"
#include "semantics/operands.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::rules::weights_nonfinite {
namespace {

struct WithNan {
  const StoredParameter* stored = nullptr;
  NonFiniteCount count;
};

/// One finding for all, since a run that diverged leaves NaN in nearly every parameter.
void reportNans(RuleContext& context, std::span<const WithNan> all) {
  if (all.empty()) return;
  const auto read = std::ranges::find_if(all, [&](const WithNan& one) {
    return context.facts.get<ReadParameters>().contains(one.stored->parameter);
  });
  const auto& [first, count] = read == all.end() ? all.front() : *read;
  std::vector<std::string_view> names;
  for (const WithNan& one : all) names.push_back(one.stored->parameter.name);
  Finding finding = context.report(
      "`{}` holds NaN in {} of {}{}", first->parameter.name, count.nans,
      counted(count.values, "value"),
      all.size() == 1
          ? ""
          : fmt::format(", and {} NaN too",
                        counted(all.size() - 1, "other parameter holds", "other parameters hold")));
  aboutParameter(finding, context, *first)
      .severity(read == all.end() ? Severity::Warning : Severity::Error)
      .detail(read == all.end() ? "No op reads the affected values, so results do not change."
                                : "Paddle loads it without complaint, and NaN spreads to "
                                  "whatever is computed from it.")
      .help("training probably diverged; export an earlier checkpoint")
      .data("problem", "nan")
      .data("count", count.nans)
      .data("parameters", names);
}

void reportInfinities(RuleContext& context, const StoredParameter& one,
                      const NonFiniteCount& count) {
  const std::int64_t infinities = count.positiveInfinities + count.negativeInfinities;
  const bool isMask = count.positiveInfinities == 0 && !count.hasOrdinaryValue;
  if (infinities == 0 || isMask) return;
  Finding finding = context.report("`{}` holds infinity in {} of {}", one.parameter.name,
                                   infinities, counted(count.values, "value"));
  aboutParameter(finding, context, one)
      .severity(Severity::Warning)
      .detail("Multiplied by zero, or added to its opposite, infinity gives NaN.")
      .help(one.record.dataType == DataType::Float16
                ? "the largest float16 is 65504; keep this parameter in float32"
                : "unless it is a bound or a mask, look for an overflow in training")
      .data("problem", "infinity")
      .data("count", infinities);
}

/// A normalisation that takes the parameter as its running variance.
const Op* varianceReader(RuleContext& context, VarId var) {
  for (const Use& use : context.facts.get<DefUse>().readers(var)) {
    const Op& op = context.program[use.op];
    if (op.is(Trait::BatchNorm) && operand(op, "Variance") == var) {
      return &op;
    }
  }
  return nullptr;
}

void checkVariance(RuleContext& context, WeightsReader& reader, const StoredParameter& one) {
  constexpr double kDefaultEpsilon = 1e-5;
  const Op* norm = varianceReader(context, one.parameter.var);
  const double least = norm != nullptr ? leastValue(reader, one.record) : 0;
  if (norm == nullptr || least >= 0) return;
  // Training divides by the batch's own variance, and epsilon absorbs a rounding error.
  const bool used = context.facts.get<Roles>().isExport() || norm->flag("is_test") ||
                    norm->flag("use_global_stats");
  const bool givesNan = used && least + norm->real("epsilon").value_or(kDefaultEpsilon) <= 0;
  Finding finding =
      context.report("the variance `{}` holds the negative value {:g}", one.parameter.name, least);
  aboutParameter(finding, context, one)
      .severity(givesNan ? Severity::Error : Severity::Warning)
      .related(*norm, fmt::format("{} takes its square root", norm->name))
      .detail(givesNan
                  ? "That channel comes out as NaN for every input."
                  : "Training never produces a negative variance, though it gives no NaN here.")
      .help(
          "if parameters were renamed or converted, check that mean and variance were not "
          "swapped")
      .data("problem", "negative-variance")
      .data("least", Datum(least));
}

void check(RuleContext& context) {
  if (!weightsAtHand(context)) return;
  const auto& weights = context.facts.get<Weights>();
  if (weights.stored.empty()) return;
  if (!weights.areComplete()) {
    context.skip(weights.hasLfsPointer() ? "the weights are a Git LFS pointer"
                                         : "the weights do not fit the program");
    // A combined file has no names, so its records may now be other parameters'.
    if (weights.isCombined()) return;
  }
  std::optional<WeightsReader> reader;
  std::vector<WithNan> withNan;
  for (const StoredParameter& one : weights.stored) {
    if (!one.isReadable()) continue;
    if (!reader || !weights.isCombined()) reader.emplace(weights.fileOf(one), weights.archive);
    const NonFiniteCount count = countNonFinite(*reader, one.record);
    if (count.nans > 0) {
      withNan.push_back({&one, count});
      continue;
    }
    reportInfinities(context, one, count);
    if (one.fit == Fit::Matches) checkVariance(context, *reader, one);
  }
  reportNans(context, withNan);
}

}  // namespace

extern const Rule kRule{
    .name = "weights-nonfinite",
    .group = Group::Weights,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "The weights hold NaN, infinity or a negative variance.",
    .why =
        "Paddle loads and runs them with no warning, and returns NaN or nonsense. NaN in a "
        "parameter that is read is an error, and so is a batch-norm variance below minus epsilon. "
        "Infinity is a warning, and a mask of only zeros and negative infinity is not reported. "
        "This is the one rule that reads all of the weights' data.",
    .example = "Training diverged in its last epoch, and that checkpoint was exported.",
    .remedy =
        "Export an earlier checkpoint. After a conversion to float16, keep the parameters that "
        "overflow in float32.",
    .check = check,
};

}  // namespace proglint::rules::weights_nonfinite
