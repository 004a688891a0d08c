#include "rules/rule.h"

namespace proglint::rules::skipped_check {

extern const Rule kRule{
    .name = "skipped-check",
    .group = Group::Policy,
    .severity = Severity::Error,
    .summary = "A check that `--require` or the config demands could not be made.",
    .why =
        "A rule that lacks its facts is listed as skipped and fails nothing. A release gate "
        "needs to know that the check really ran.",
    .example =
        "CI runs with `--require weights`, but the checkout holds the program without its "
        "weights.",
    .remedy = "Supply what the finding says is missing, or do not require the check for this file.",
};

}  // namespace proglint::rules::skipped_check
