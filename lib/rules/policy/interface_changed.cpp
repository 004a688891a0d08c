#include "compare/saved_interface.h"
#include "rules/interface_findings.h"

namespace proglint::rules::interface_changed {
namespace {

void check(RuleContext& context) {
  const auto& file = context.settings.savedInterface;
  if (!file) return context.idle("no --interface is given");
  const auto saved = file->signatureFor(context.facts.path);
  if (!saved) return context.skip(fmt::format("{} has no entry for this program", file->path));
  reportInterfaceChanges(context, compareSignatures(*saved, signatureOf(context.facts)));
}

}  // namespace

extern const Rule kRule{
    .name = "interface-changed",
    .group = Group::Policy,
    .severity = Severity::Error,
    .milder = Severity::Note,
    .summary = "The inputs or outputs differ from an older export or a saved interface.",
    .why =
        "Code that serves a model depends on the names, order, types and shapes of its inputs and "
        "outputs, and a new export can change them with no warning. A change that breaks a caller "
        "is an error. A compatible one is a note: a fixed dimension that became dynamic, a further "
        "output at the end, or a generated output name with another number. `proglint diff` "
        "applies the rule to two exports, and `check --interface FILE` to a saved summary or "
        "export.",
    .example = "The input `image` was `[-1, 3, 224, 224]` and is now `[1, 3, 224, 224]`.",
    .remedy =
        "Export with the earlier `input_spec`. If the change is meant, update the callers and "
        "write the interface again with `proglint summary --format json`.",
    .check = check,
};

}  // namespace proglint::rules::interface_changed
