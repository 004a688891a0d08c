#include <algorithm>

#include "rules/weights/common.h"
#include "support/text.h"

namespace proglint::rules::weights_lfs_pointer {
namespace {

void check(RuleContext& context) {
  if (!weightsAtHand(context)) return;
  const auto& weights = context.facts.get<Weights>();
  const auto first = std::ranges::find(weights.stored, Fit::LfsPointer, &StoredParameter::fit);
  if (first == weights.stored.end()) return;
  const auto files = weights.isCombined() ? 1
                                          : std::ranges::count(weights.stored, Fit::LfsPointer,
                                                               &StoredParameter::fit);
  const std::string name = fileNameOf(weights.fileOf(*first));
  context
      .report(files == 1 ? fmt::format("{} is a Git LFS pointer, not the weights", name)
                         : fmt::format("{} and {} are Git LFS pointers, not the weights", name,
                                       counted(files - 1, "other file")))
      .detail("Paddle cannot load this copy of the model, and its values were not checked.")
      .help(std::string(describe(FileKind::LfsPointer).help))
      .data("weights", fromPath(weights.fileOf(*first)))
      .data("files", files)
      .data("bytes", weights.pointerSize);
}

}  // namespace

extern const Rule kRule{
    .name = "weights-lfs-pointer",
    .group = Group::Weights,
    .severity = Severity::Warning,
    .summary = "The weights file is a Git LFS pointer.",
    .why =
        "The checkout holds a few lines of text in place of the weights, which is normal in a "
        "pre-commit hook and fatal in a deployment. `weights-mismatch` still compares the size "
        "that the pointer records with the program.",
    .example = "`model.pdiparams` has 132 bytes and starts with `version https://git-lfs`.",
    .remedy = "Run `git lfs pull`, or pass `--no-weights` where only the program matters.",
    .check = check,
};

}  // namespace proglint::rules::weights_lfs_pointer
