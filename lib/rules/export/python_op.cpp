#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/roles.h"

namespace proglint::rules::python_op {
namespace {

void check(RuleContext& context) {
  if (!context.facts.get<Roles>().isExport()) return;
  for (const Op& op : context.program.ops) {
    if (!op.is(Trait::CallsPython)) continue;
    context.report("{} calls a Python function that is not in the file", op.type)
        .at(op)
        .detail(
            "The op stores only the id of a function in the process that exported it, so it fails "
            "in any other process.")
        .help("write the function with Paddle's ops, or as a C++ custom op");
  }
}

}  // namespace

extern const Rule kRule{
    .name = "python-op",
    .group = Group::Export,
    .severity = Severity::Error,
    .summary = "An export contains a `py_func` op.",
    .why =
        "The Python function is not saved with the program. The export works in the process that "
        "made it and nowhere else. Paddle's error is `Invalid python callable id`.",
    .example = "Post-processing is written in NumPy and wrapped with `paddle.static.py_func`.",
    .remedy = "Express it with Paddle's ops, move it out of the model, or write a C++ custom op.",
    .check = check,
};

}  // namespace proglint::rules::python_op
