#include <algorithm>
#include <optional>

#include "compare/signature.h"
#include "ir/limits.h"
#include "load/file_tree.h"
#include "load/load.h"
#include "rules/context.h"
#include "semantics/parameters.h"
#include "support/files.h"
#include "support/text.h"

namespace proglint::rules::stale_export {
namespace {

/// The formats infer outputs differently, so only two known sizes can disagree.
bool outputsDisagree(const PortSignature& here, const PortSignature& there) {
  if (!here.shape || !there.shape || here.shape->size() != there.shape->size()) return false;
  return !std::ranges::equal(*here.shape, *there.shape, [](std::int64_t one, std::int64_t other) {
    return one < 0 || other < 0 || one == other;
  });
}

/// The first thing that shows them to be different models; empty if nothing does.
std::string firstDifference(Facts& own, Facts& other) {
  const ModelSignature here = signatureOf(own);
  const ModelSignature there = signatureOf(other);
  if (here.inputs.size() != there.inputs.size())
    return fmt::format("it has {}, and the other has {}", counted(here.inputs.size(), "input"),
                       there.inputs.size());
  for (const PortSignature& input : here.inputs) {
    const auto same = std::ranges::find(there.inputs, input.name, &PortSignature::name);
    if (same == there.inputs.end()) return fmt::format("the other has no input `{}`", input.name);
    if (same->typeText() != input.typeText())
      return fmt::format("the input `{}` is {} here and {} there", input.name, input.typeText(),
                         same->typeText());
  }
  if (here.outputs.size() != there.outputs.size())
    return fmt::format("it has {}, and the other has {}", counted(here.outputs.size(), "output"),
                       there.outputs.size());
  for (std::size_t index = 0; index < here.outputs.size(); ++index) {
    if (outputsDisagree(here.outputs[index], there.outputs[index]))
      return fmt::format("output {} is {} here and {} there", index, here.outputs[index].typeText(),
                         there.outputs[index].typeText());
  }
  const ParameterTotals& ours = own.get<Parameters>().totals;
  const ParameterTotals& theirs = other.get<Parameters>().totals;
  if (ours.unsized + theirs.unsized > 0 || ours.elements == theirs.elements) return "";
  return fmt::format("its parameters have {} elements, and those of the other have {}",
                     ours.elements, theirs.elements);
}

void check(RuleContext& context) {
  std::filesystem::path twin = toPath(context.facts.path);
  const FileTree tree(context.facts.archive);
  if (twin.extension() != ".pdmodel" || !tree.isFile(twin.replace_extension(".json"))) return;
  std::optional<Program> program;
  try {
    program = loadProgram(tree.read(twin, kMaxFileBytes + 1));
  } catch (const LoadError&) {
    // That is the other file's own finding.
    return;
  }
  Facts other(*program);
  const std::string difference = firstDifference(context.facts, other);
  if (difference.empty()) return;
  context
      .report("{} is not the same model as {} in the same folder: {}",
              fromPath(toPath(context.facts.path).filename()), fromPath(twin.filename()),
              difference)
      .detail(
          "Paddle 3 loads the .json and Paddle 2 loads the .pdmodel, both with the same weights "
          "file. A new export overwrites only one of the two.")
      .help("delete the one that is left from an earlier export, or export both again")
      .data("other", fromPath(twin));
}

}  // namespace

extern const Rule kRule{
    .name = "stale-export",
    .group = Group::Export,
    .severity = Severity::Warning,
    .summary = "`X.pdmodel` and `X.json` in one folder are different models.",
    .why =
        "They share `X.pdiparams`, and which of them runs depends on the release of Paddle. The "
        "rule compares their inputs, their outputs and the size of their parameters, and reports "
        "at the `.pdmodel`, which is usually the older one.",
    .example = "Paddle 3 exports into the folder of a Paddle 2 export, with a new input height.",
    .remedy = "Delete the older program, or export into an empty folder.",
    .check = check,
};

}  // namespace proglint::rules::stale_export
