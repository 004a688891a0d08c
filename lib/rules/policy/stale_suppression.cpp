#include "rules/rule.h"

namespace proglint::rules::stale_suppression {

extern const Rule kRule{
    .name = "stale-suppression",
    .group = Group::Policy,
    .severity = Severity::Warning,
    .summary = "A suppression in the config matches no finding.",
    .why =
        "It would hide the fault if that came back. It is reported only when the run has checked "
        "every file that the suppression can apply to, with its rules on.",
    .example = "A dead op was suppressed, and the next export no longer has it.",
    .remedy = "Remove the suppression, or correct its paths and names.",
};

}  // namespace proglint::rules::stale_suppression
