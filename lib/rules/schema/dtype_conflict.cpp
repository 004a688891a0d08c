#include "rules/shape_findings.h"

namespace proglint::rules::dtype_conflict {
namespace {

void check(RuleContext& context) {
  reportProblems(context, ShapeProblem::Kind::DataType,
                 "cast the operand, or give the input the type that the model was built for");
  if (hasFaultUpToHere(context)) return holdBackStaleTypes(context);
  for (const StaleDeclaration& stale : context.facts.get<StaleDeclarations>().dataTypes) {
    Finding finding = reportStale(context, stale, dataTypeName(stale.declared->dataType),
                                  dataTypeName(stale.computed->dataType));
    if (stale.misled) {
      finding
          .detail(
              "Paddle chooses a kernel by the declared type, and fails when the tensor holds "
              "another type.")
          .related(context.program[stale.misled], "read here");
    } else {
      finding.severity(Severity::Warning)
          .detail("Converters and optimisation passes trust the declaration.");
    }
  }
}

}  // namespace

extern const Rule kRule{
    .name = "dtype-conflict",
    .group = Group::Schema,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary =
        "An op is given data types that it refuses, or a declared type is not the computed one.",
    .why =
        "Paddle promotes types while a model is built, by adding casts; it does not when it runs a "
        "saved one. A declared type that differs from the computed one is an error where PIR "
        "chooses a kernel by it, and a warning elsewhere. A type that only some devices lack is "
        "reported by `no-kernel`. Paddle's error is `The type of data we are trying to retrieve "
        "(float32) does not match the type of data`, with the types in question.",
    .example = "`less_than` compares an int64 counter with a float32 limit.",
    .remedy = "Add a `cast`, or give the input the type that the model was built for.",
    .check = check,
};

}  // namespace proglint::rules::dtype_conflict
