#include "rules/sidecar/common.h"

namespace proglint::rules::bad_sidecar {
namespace {

void check(RuleContext& context) {
  if (context.facts.sidecars.empty()) context.idle("the model has no deployment config (sidecar)");
  for (const Sidecar& sidecar : context.facts.get<Sidecars>().all) {
    for (const SidecarFlaw& flaw : sidecar.flaws) {
      context.report(flaw.message)
          .in(sidecar.file.path, flaw.line)
          .severity(flaw.fatal ? Severity::Error : Severity::Warning)
          .detail(flaw.detail)
          .help(flaw.help)
          .data("problem", flaw.problem);
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "bad-sidecar",
    .group = Group::Sidecar,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary =
        "A sidecar, such as `inference.yml`, cannot be parsed or has a value that its toolkit "
        "fails on.",
    .why =
        "A sidecar is a config file that is deployed with the model. The toolkit stops when it "
        "loads the model, or at the first image for which it needs the value: a size in quotes, or "
        "a character of the dictionary that YAML reads as a number. It is a warning where only "
        "some releases or loaders fail, as without `Global.model_name`. Unknown keys are not "
        "reported. For such a dictionary, PaddleX's error is `TypeError: sequence item 0: expected "
        "str instance, int found`.",
    .example = "Digits are pasted into `character_dict` of `inference.yml` without quotes.",
    .remedy = "Correct the line, or copy the file from the export again.",
    .check = check,
};

}  // namespace proglint::rules::bad_sidecar
