#include "rules/rule.h"

namespace proglint::rules::unknown_size {

extern const Rule kRule{
    .name = "unknown-size",
    .group = Group::Memory,
    .severity = Severity::Warning,
    .summary = "A CSV table of `proglint memory` leaves out tensors of unknown size.",
    .why =
        "The other formats list these tensors with their causes. A table has no place for them, so "
        "a memory pool that is planned from it is too small.",
    .example = "`--format csv` is given for a detector with no `--shape` for its image.",
    .remedy =
        "Give the sizes of the dynamic inputs with `--shape`; `--format text` says what else is "
        "unknown.",
};

}  // namespace proglint::rules::unknown_size
