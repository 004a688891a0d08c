#include "rules/sidecar/common.h"
#include "support/text.h"

namespace proglint::rules::sidecar_labels {
namespace {

using Use = LabelList::Use;

std::string_view effectOf(Use use, bool isShort) {
  if (use == Use::Characters) {
    return isShort ? "PaddleX adds a blank and a space, and fails with an IndexError on any class "
                     "id beyond those."
                   : "It runs, but this is probably another model's dictionary, which gives the "
                     "wrong characters.";
  }
  if (!isShort) return "It runs, but these are probably another model's labels.";
  return use == Use::Boxes
             ? "A box of a class that has no label stops the toolkit with an IndexError."
             : "For a class with no label PaddleX 3.7 prints the number, and 3.2 fails with a "
               "KeyError.";
}

void checkLabels(RuleContext& context, const Sidecar& sidecar, const LabelList& list) {
  const auto count = countClasses(context.facts, list.use);
  if (!count) return context.skip("the program does not show how many classes it has");
  const bool isDictionary = list.use == Use::Characters;
  // The blank is no character, and the space is one only if the model was trained with it.
  const std::int64_t least = isDictionary ? count->classes - 2 : count->named;
  const std::int64_t most = isDictionary ? count->classes - 1 : count->classes;
  const auto given = std::ssize(list.labels);
  if (given >= least && given <= most) return;
  const bool isShort = given < least;
  constexpr std::int64_t kDefaultLabels = 80;
  std::string help = isDictionary
                         ? "export again with the `character_dict_path` that was used in training"
                         : "list the classes that the model was trained on, in the same order";
  if (list.use == Use::Boxes && given == kDefaultLabels)
    help =
        "an export that finds no annotations writes COCO's 80 labels; correct `anno_path` and "
        "export again";
  context
      .report("{} has {}, but the model has {}{}", list.key.text,
              counted(list.labels.size(), isDictionary ? "character" : "label"),
              counted(static_cast<std::size_t>(count->named), "class", "classes"),
              isDictionary ? fmt::format(" and so needs {} or {}", least, most) : "")
      .in(sidecar.file.path, list.key.line)
      .severity(isShort && list.use != Use::Classes ? Severity::Error : Severity::Warning)
      .related(context.program[count->op],
               fmt::format("{} gets the scores of {} classes", context.program[count->op].type,
                           count->classes))
      .detail(std::string(effectOf(list.use, isShort)))
      .help(help)
      .data("key", list.key.text)
      .data("labels", given)
      .data("classes", count->classes);
}

void check(RuleContext& context) {
  for (const Sidecar* sidecar : parsedSidecars(context)) {
    if (sidecar->labels) checkLabels(context, *sidecar, *sidecar->labels);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "sidecar-labels",
    .group = Group::Sidecar,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A sidecar's dictionary or label list does not match the model's number of classes.",
    .why =
        "The toolkit looks each class up in that list. With too few entries, a recogniser or a "
        "detector fails with `IndexError: list index out of range` as soon as it finds one of the "
        "last classes. That is an error. Any other mismatch runs, probably with another model's "
        "names. The count is the last dimension of the first output, or for a detector dimension 1 "
        "of the scores that enter NMS.",
    .example =
        "A recogniser is fine-tuned with a larger dictionary, and exported with the default one.",
    .remedy = "Export with the dictionary or the annotations that were used in training.",
    .check = check,
};

}  // namespace proglint::rules::sidecar_labels
