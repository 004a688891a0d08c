#include <algorithm>

#include "analysis/flow/unwritten_reads.h"
#include "analysis/weights/stored_types.h"
#include "rules/weights/common.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint::rules::weights_mismatch {
namespace {

constexpr std::string_view kPairHelp =
    "copy the program and its weights from the same export, or export both again";

const RuleNames kOfDeclarations{"duplicate-variable", "undeclared-variable", "read-before-write"};

/// Returns whether the program cannot get its values from any weights file.
bool reportUnloadable(RuleContext& context) {
  const auto& parameters = context.facts.get<Parameters>();
  if (parameters.unloadable.empty() || !context.facts.get<Roles>().isExport()) return false;
  const Variable& var = context.program[parameters.unloadable.front()];
  context
      .report("`{}` is persistable, but a weights file cannot store this kind of variable ({})",
              var.name, varKindName(var.type.kind))
      .at(var.block)
      .about(var.id)
      .detail("Paddle tries to load every persistable variable, and fails on this one.")
      .help("clear its persistable flag and export again")
      .data("problem", "not-storable");
  return true;
}

/// Whether the records too many are those of variables that an earlier error is about, which have
/// lost their declaration or their persistable flag.
bool followsFromEarlierError(RuleContext& context, const Weights& weights) {
  if (weights.extraRecords == 0 || !context.hasErrorFrom(kOfDeclarations)) {
    return false;
  }
  const Program& program = context.program;
  IdMap<VarId, bool> unwritten(program.variables.size());
  for (const UnwrittenRead& read : context.facts.get<UnwrittenReads>().all)
    unwritten[read.var] = true;
  return weights.extraRecords == std::ranges::count_if(program.variables, [&](const Variable& var) {
           return unwritten[var.id] || (var.id && !var.declared());
         });
}

void checkPointerSize(RuleContext& context, const Weights& weights) {
  const auto expected = expectedWeightsBytes(context.facts);
  const auto size = weights.pointerSize;
  if (!expected || !size || (*size >= expected->first && *size <= expected->second)) {
    return context.skip("the weights are a Git LFS pointer");
  }
  context
      .report("{} points to {} bytes, but the program's parameters take {}",
              fileNameOf(toPath(weights.location.path)), *size, expected->second)
      .detail("The file in Git LFS belongs to another export.")
      .help(std::string(kPairHelp))
      .data("problem", "size")
      .data("weights", weights.location.path)
      .data("bytes", size)
      .data("expected_bytes", expected->second);
}

std::string_view helpForOtherKind(FileKind kind) {
  if (kind == FileKind::Pickle) {
    return "a .pdparams checkpoint cannot replace them; export with paddle.jit.save";
  }
  return kind == FileKind::Html || kind == FileKind::OtherBinary ? describe(kind).help : kPairHelp;
}

void reportOtherKind(RuleContext& context, const Weights& weights, FileKind kind) {
  context
      .report("{} is {}, not a weights file", fileNameOf(toPath(weights.location.path)),
              describe(kind).description)
      .help(std::string(helpForOtherKind(kind)))
      .data("problem", "not-weights")
      .data("weights", weights.location.path)
      .data("kind", describe(kind).name);
}

/// What is wrong with one record: the stable name, and the message.
std::pair<std::string_view, std::string> describeMisfit(RuleContext& context,
                                                        const StoredParameter& one) {
  const auto& weights = context.facts.get<Weights>();
  const std::string_view name = one.parameter.name;
  const std::string file = fileNameOf(weights.fileOf(one));
  switch (one.fit) {
    case Fit::Absent:
      if (!weights.isCombined()) return {"absent", fmt::format("`{}` has no weights file", name)};
      return {"absent",
              fmt::format("{} {} `{}`", file,
                          weights.fileBytes == 0 ? "is empty, so it lacks" : "ends before", name)};
    case Fit::Cut:
      return {"truncated", fmt::format("{} ends in the middle of `{}`", file, name)};
    case Fit::Malformed:
      return {"malformed", fmt::format("{} has no tensor at byte {}, where `{}` should start", file,
                                       one.record.begin, name)};
    default:
      return {one.fit == Fit::OtherType ? "dtype" : "shape",
              fmt::format("`{}` is declared as {} but stored as {}", name,
                          formatType(context.program[one.parameter.var].type),
                          formatType(one.record.type()))};
  }
}

std::string describeExtent(const Weights& weights, const StoredParameter& first) {
  const auto& stored = weights.stored;
  const auto whole = std::ranges::count_if(stored, &StoredParameter::isReadable);
  const auto differing = std::ranges::count_if(
      stored, [](const StoredParameter& one) { return one.fit != Fit::Matches; });
  if (first.record.state == WeightsRecord::State::CutInData) {
    const std::int64_t size = weights.isCombined()
                                  ? weights.fileBytes
                                  : WeightsReader(weights.fileOf(first), weights.archive).size();
    return fmt::format("That tensor lacks {}. {}", counted(first.record.end - size, "byte"),
                       &first == &stored.back() || !weights.isCombined()
                           ? "Paddle does not notice, and computes with whatever is in memory."
                           : "The ones after it are lost too.");
  }
  if (!weights.areComplete()) {
    return fmt::format("The program has {}, and the weights hold {}.",
                       counted(stored.size(), "parameter"),
                       counted(whole + weights.extraRecords, "complete tensor"));
  }
  return fmt::format(
      "Paddle loads the stored tensors without comparing them with the program. {} of {} {}.",
      differing, counted(stored.size(), "tensor"), differing == 1 ? "differs" : "differ");
}

void reportMisfit(RuleContext& context, const Weights& weights, const StoredParameter& first) {
  auto [problem, message] = describeMisfit(context, first);
  Finding finding = context.report(std::move(message));
  aboutParameter(finding, context, first)
      .detail(describeExtent(weights, first))
      .help(first.fit == Fit::Cut ? "the copy or download stopped early; do it again"
                                  : std::string(kPairHelp))
      .data("problem", problem)
      .data("declared", formatType(context.program[first.parameter.var].type));
  if (first.record.isDescribed() && first.fit != Fit::Absent) {
    finding.data("stored", formatType(first.record.type()));
  }
  if (first.fit != Fit::Absent) finding.data("byte_offset", first.record.begin);
  if (weights.areComplete() && storedTypesSuitProgram(context.facts)) {
    finding.severity(Severity::Warning)
        .detail(
            "Paddle runs with what is stored, which suits the ops, but converters use the "
            "declaration.");
  }
}

void reportExtra(RuleContext& context, const Weights& weights) {
  const std::string file = fileNameOf(toPath(weights.location.path));
  const std::size_t expected = weights.stored.size();
  context
      .report(weights.extraRecords > 0
                  ? fmt::format("{} holds {}, but the program has {}", file,
                                counted(expected + weights.extraRecords, "tensor"),
                                counted(expected, "parameter"))
                  : fmt::format("{} continues for {} after the last parameter", file,
                                counted(weights.extraBytes, "byte")))
      .detail("Paddle refuses a weights file that it does not read to the end.")
      .help(std::string(kPairHelp))
      .data("problem", "extra")
      .data("weights", weights.location.path)
      .data("extra_records", weights.extraRecords)
      .data("extra_bytes", weights.extraBytes);
}

/// Python loads the parameters of every block and the predictor those of block 0, so no combined
/// file suits both.
void checkSubBlockParameters(RuleContext& context, const Weights& weights) {
  if (!formatRules(context.program).declaresVariables || !weights.isCombined()) return;
  const auto& all = context.facts.get<Parameters>().all;
  const auto inner = std::ranges::find_if(all, [&](const Parameter& parameter) {
    return context.program[parameter.var].block != context.program.topBlock().id;
  });
  if (inner == all.end() || !context.facts.get<Roles>().isExport()) return;
  // Paddle's own exporter stores them, so a file without them is not this program's.
  const bool asExported = weights.stored.size() == all.size();
  context.report("parameter `{}` is declared in a sub-block but not in block 0", inner->name)
      .at(context.program[inner->var].block)
      .about(inner->var)
      .detail(asExported
                  ? "Paddle's Python API loads these weights, but its predictor refuses them."
                  : "Paddle's predictor loads these weights, but its Python API refuses them.")
      .help("create the parameter outside the loop or branch, and export again")
      .data("problem", "sub-block")
      .data("weights", weights.location.path);
}

void check(RuleContext& context) {
  if (reportUnloadable(context) || !weightsAtHand(context)) return;
  const auto& weights = context.facts.get<Weights>();
  if (weights.otherKind == FileKind::LfsPointer) return checkPointerSize(context, weights);
  if (weights.otherKind) return reportOtherKind(context, weights, *weights.otherKind);
  if (followsFromEarlierError(context, weights)) {
    context.holdBack(kOfDeclarations, "an earlier error changes which variables are parameters");
    return;
  }
  const auto first = std::ranges::find_if(weights.stored, [](const StoredParameter& one) {
    return one.fit != Fit::Matches && one.fit != Fit::LfsPointer;
  });
  if (first != weights.stored.end()) return reportMisfit(context, weights, *first);
  if (weights.extraBytes > 0) return reportExtra(context, weights);
  if (!weights.matchProgram()) return context.skip("the weights are a Git LFS pointer");
  checkSubBlockParameters(context, weights);
}

}  // namespace

extern const Rule kRule{
    .name = "weights-mismatch",
    .group = Group::Weights,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "The weights differ from the program in count, shape, type or length.",
    .why =
        "A combined weights file stores no names: Paddle assigns its tensors to the parameters in "
        "the order of their sorted names, and compares neither shape nor type. It refuses a file "
        "with too few or too many tensors, but loads a truncated last tensor or another model's "
        "head silently. The finding names the first parameter that differs. It is a warning where "
        "the stored tensors fit the ops and only a declaration is out of date. Paddle's errors "
        "include `Not allowed to load partial data via load_combine_op, please use load_op "
        "instead`, `Cannot read tensor desc size` and `An error occurred while loading model "
        "parameters`.",
    .example = "The program declares a head of 5 classes, and the weights beside it have 7.",
    .remedy = "Copy both files from one export, or export again.",
    .check = check,
};

}  // namespace proglint::rules::weights_mismatch
