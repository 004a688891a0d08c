#include "rules/rule.h"

namespace proglint::rules::skipped_check {

extern const Rule kRule{
    .name = "skipped-check",
    .group = Group::Policy,
    .severity = Severity::Error,
    .summary = "A check that is required, or that a hidden error holds back, was not made.",
    .why =
        "A rule that lacks its facts is listed as skipped and fails nothing, but a release gate "
        "needs to know that what `--require` names really ran. And some errors leave other rules "
        "nothing to go by: if such an error is ignored, suppressed or in the baseline, the faults "
        "behind it would pass unseen.",
    .example =
        "CI runs with `--require weights`, but the checkout holds the program without its "
        "weights.",
    .remedy =
        "Supply what the finding says is missing, or mend the hidden error. To accept that the "
        "file is only partly checked, suppress this finding too.",
};

}  // namespace proglint::rules::skipped_check
