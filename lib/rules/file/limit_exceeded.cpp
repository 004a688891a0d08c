#include "rules/rule.h"

namespace proglint::rules::limit_exceeded {

extern const Rule kRule{
    .name = "limit-exceeded",
    .group = Group::File,
    .severity = Severity::Error,
    .summary = "The program is larger, or more deeply nested, than proglint can read.",
    .why =
        "Limits on the file's size, on the number of ops, variables and blocks, and on nesting "
        "keep time and memory bounded. A program that exceeds them has not been checked, so it "
        "must not pass in CI.",
    .example = "A Python loop with a million steps was unrolled while the model was traced.",
    .remedy =
        "Make the loop a `while` op, and keep data in the weights file. docs/limits.md lists "
        "the limits.",
};

}  // namespace proglint::rules::limit_exceeded
