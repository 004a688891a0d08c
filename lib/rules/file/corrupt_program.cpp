#include <algorithm>
#include <cmath>

#include "rules/context.h"
#include "semantics/format_rules.h"
#include "support/text.h"

namespace proglint::rules::corrupt_program {
namespace {

bool holdsNaN(const Op& op) {
  return std::ranges::any_of(op.attributes, [](const Attribute& attribute) {
    return std::ranges::any_of(attribute.reals(), [](double real) { return std::isnan(real); });
  });
}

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
  if (first.op && !formatRules(context.program).closedEnums &&
      holdsNaN(context.program[first.op])) {
    finding.detail("Paddle writes a NaN this way itself, and then refuses to load the file.")
        .help(R"(replace "VD":"NaN" with "VD":"NAN" in the file, or keep NaN out of the model)");
  }
}

}  // namespace

extern const Rule kRule{
    .name = "corrupt-program",
    .group = Group::File,
    .severity = Severity::Error,
    .summary = "The file is a Paddle program, but damaged.",
    .why =
        "Paddle fails to parse it, or crashes, without saying where. The finding names the cause "
        "(truncated, copied as text, saved again as UTF-8, malformed, a required field missing) "
        "and the byte or line. For PIR, the rule covers everything that Paddle's reader refuses: a "
        "missing key, a value of the wrong JSON type, an unknown tag, or a NaN attribute, which "
        "Paddle writes and cannot read. Paddle's errors include `Failed to parse program_desc from "
        "binary string`, `json.exception.parse_error.101`, `key 'D' not found`, `Unknown Attr` and "
        "`Unknown Type`.",
    .example =
        "Git with `core.autocrlf` takes `model.pdmodel` for text and turns each LF byte into "
        "CR LF.",
    .remedy =
        "Copy the original again in binary mode, or export it again. Mark model files "
        "`binary` in `.gitattributes`.",
    .check = check,
};

}  // namespace proglint::rules::corrupt_program
