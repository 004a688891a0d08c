#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::rules::distributed_op_in_inference {
namespace {

/// A lookup table that lives on parameter servers.
bool namesEndpoints(const Op& op) {
  return op.is(Trait::RemoteTable) && !op.texts("epmap").empty();
}

void check(RuleContext& context) {
  const Program& program = context.program;
  if (!context.facts.get<Roles>().isExport()) return;
  std::vector<std::string_view> types;
  const Op* first = nullptr;
  std::size_t count = 0;
  for (const Op& op : program.ops) {
    if (!op.is(Trait::Communicates) && !namesEndpoints(op)) continue;
    if (count++ == 0) first = &op;
    if (context.facts.schema(op) != nullptr && !contains(types, op.type)) types.push_back(op.type);
  }
  if (types.empty()) return;
  context
      .report("the export contains {} with other processes: {}",
              counted(count, "op that communicates", "ops that communicate"), quotedList(types))
      .at(*first)
      .detail(
          "It fails or waits for ever unless the same peers or servers are set up where it runs.")
      .help(
          "export from a single-device copy of the model, unless it is meant to be served on "
          "several devices")
      .data("op_types", types)
      .data("count", count);
}

}  // namespace

extern const Rule kRule{
    .name = "distributed-op-in-inference",
    .group = Group::Export,
    .severity = Severity::Warning,
    .summary =
        "An export contains collective ops, send or receive ops, or parameter server endpoints.",
    .why =
        "Such ops need the communicators or parameter servers of the training job. That is "
        "intended in a model that is served on several devices. In any other model they are left "
        "over from training.",
    .example =
        "A model is exported from a fleet job after its embedding was moved to parameter servers.",
    .remedy =
        "Export the program as it was before the distributed passes. For a model-parallel export, "
        "suppress the finding.",
    .check = check,
};

}  // namespace proglint::rules::distributed_op_in_inference
