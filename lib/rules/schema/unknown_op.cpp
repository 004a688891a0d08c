#include <algorithm>

#include "ops/traits.h"
#include "rules/context.h"
#include "support/suggest.h"
#include "targets/target.h"

namespace proglint::rules::unknown_op {
namespace {

/// Suggestions compare with every op of the release, so only the first findings get one.
constexpr std::size_t kMostSuggestions = 20;

/// The newest release whose ProgramDesc has an op of that type; null if none has.
const Release* releaseThatHas(std::string_view type) {
  const Release* newest = nullptr;
  for (const Release& release : allReleases()) {
    if (OpSet(release, false).find(type) != nullptr) newest = &release;
  }
  return newest;
}

void explain(RuleContext& context, const Op& op, Finding& finding, bool suggest) {
  const Facts& facts = context.facts;
  const std::string listIt =
      "if its library is loaded where the model runs, list it under `custom-ops` in proglint.toml";
  if (isInCustomDialect(op.type) || op.type.starts_with("dist_op.")) {
    // A target is a release as it comes, with only the libraries that the config vouches for.
    const auto isPaddle = [](const auto& target) { return target->isPaddle(); };
    const bool isSure = std::ranges::any_of(context.settings.targets, isPaddle);
    finding.severity(isSure ? Severity::Error : Severity::Warning)
        .detail("Paddle fails on it unless the library that defines it is loaded first.")
        .help(listIt);
    return;
  }
  if (const Release* other = releaseThatHas(op.type)) {
    // A development build stamps no version, so the default release is only a guess.
    const bool guessed = facts.options.release == nullptr && !context.program.exporterRelease();
    finding.severity(guessed ? Severity::Warning : Severity::Error)
        .detail(fmt::format("Paddle {} refuses to load the program; {} has this op.",
                            facts.opSet.release().name, other->name))
        .help(fmt::format("run it with Paddle {0}, and check it with --paddle {0}", other->name))
        .data("known_in", other->name);
    return;
  }
  const auto similar = suggest ? closestName(op.type, facts.opSet.types()) : std::nullopt;
  finding
      .detail(
          "Paddle refuses to load the program. The op is misspelt, was removed, or is a custom op.")
      .help(similar ? fmt::format("did you mean `{}`? Or, {}", *similar, listIt) : listIt);
  if (similar) finding.data("suggestion", *similar);
}

void check(RuleContext& context) {
  const Program& program = context.program;
  std::vector<std::size_t> counts(program.opTypes.size());
  std::vector<const Op*> firsts;
  for (const Op& op : program.ops) {
    if (context.facts.schema(op) == nullptr && counts[op.typeIndex]++ == 0) firsts.push_back(&op);
  }
  std::size_t reported = 0;
  for (const Op* op : firsts) {
    if (context.hasErrorAt(*op) || isListedCustomOp(*op, context.settings.customOps)) continue;
    const std::size_t count = counts[op->typeIndex];
    Finding finding =
        context.report("Paddle {} has no op `{}`{}", context.facts.opSet.release().name, op->type,
                       count > 1 ? fmt::format(", which is used {} times", count) : "");
    finding.at(*op).data("count", count);
    explain(context, *op, finding, reported++ < kMostSuggestions);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unknown-op",
    .group = Group::Schema,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "An op is not in the chosen Paddle release.",
    .why =
        "Paddle refuses to load a program with an op that it does not know, even in a branch that "
        "never runs. The ops of GPU builds count as known. It is a warning for an op of PIR's "
        "custom dialect unless a Paddle release is the target, and for an op of the other release "
        "when the file does not say which one wrote it. Paddle's errors are `Operator "
        "(custom_relu) is not registered`, with the op's name, and `Unknown id custom_op for "
        "decompress dialect`.",
    .example =
        "A model uses `custom_relu`, and the server does not load the library that defines it.",
    .remedy =
        "Correct the name, choose the release with `--paddle`, or list your own ops under "
        "`custom-ops` in the config.",
    .check = check,
};

}  // namespace proglint::rules::unknown_op
