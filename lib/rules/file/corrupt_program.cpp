#include "rules/context.h"
#include "support/text.h"

namespace proglint::rules::corrupt_program {
namespace {

/// Damage that stops the loader never gets here; this is what the loader read past.
void check(RuleContext& context) {
  const auto& defects = context.program.defects;
  if (defects.empty()) return;
  const Defect& first = defects.front();
  Finding finding = context.report(first.message);
  (first.op ? finding.at(context.program[first.op]) : finding.at(first.block))
      .about(first.variable)
      .detail(defects.size() == 1
                  ? "Paddle refuses to load the file."
                  : fmt::format("Paddle refuses to load the file, which has {} like this.",
                                counted(defects.size(), "fault")))
      .help("export it again with the Paddle release that will run it")
      .data("cause", "bad-field")
      .data("count", defects.size());
}

}  // namespace

extern const Rule kRule{
    .name = "corrupt-program",
    .group = Group::File,
    .severity = Severity::Error,
    .summary = "The file is a Paddle program, but damaged.",
    .why =
        "Paddle fails to parse it, or crashes, without saying where. The finding names the "
        "cause (truncated, copied as text, saved again as UTF-8, malformed, a required field "
        "missing) and the byte or line.",
    .example =
        "Git with `core.autocrlf` takes `model.pdmodel` for text and turns each LF byte into "
        "CR LF.",
    .remedy =
        "Copy the original again in binary mode, or export it again. Mark model files "
        "`binary` in `.gitattributes`.",
    .check = check,
};

}  // namespace proglint::rules::corrupt_program
