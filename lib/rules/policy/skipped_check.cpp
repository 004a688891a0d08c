#include "rules/rule.h"

namespace proglint::rules::skipped_check {

extern const Rule kRule{
    .name = "skipped-check",
    .group = Group::Policy,
    .severity = Severity::Error,
    .summary =
        "A check was not made, although it is required or the error that prevents it is hidden.",
    .why =
        "A rule that lacks the information it needs is listed as skipped and does not fail the "
        "run. With `--require`, such a rule must really run. Also, some errors prevent other rules "
        "from running. If such an error is ignored, suppressed or in the baseline, the faults that "
        "those rules would find would go unnoticed.",
    .example =
        "CI runs with `--require weights`, but the checkout holds the program without its "
        "weights.",
    .remedy =
        "Supply what the finding says is missing, or correct the hidden error. To accept that the "
        "file is only partly checked, suppress this finding too.",
};

}  // namespace proglint::rules::skipped_check
