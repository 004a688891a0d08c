#include "report/memory/unknown.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "rules/diagnostic.h"

namespace proglint {
namespace {

std::string opAndPlace(const Program& program, OpId id) {
  if (!id) return "an op";
  const Op& op = program[id];
  return fmt::format("{} ({})", op.type, formatPlace({op.block.index(), op.index}));
}

UnknownExplained explainUnbound(const Variable& input, const shapes::Tensor& bound) {
  std::vector<std::string> dims;
  for (const shapes::Dim dim : bound.dims)
    dims.push_back(dim.known() ? fmt::to_string(dim.value()) : "N");
  return {"unbound", fmt::format("input `{}` has a dynamic dimension", input.displayName()),
          fmt::format("--shape {}={}", input.displayName(), fmt::join(dims, ","))};
}

}  // namespace

UnknownExplained explainUnknown(const Program& program, const MemoryUsage& usage,
                                const UnknownGroup& group) {
  const UnknownSize& why = group.why;
  const std::string op = opAndPlace(program, why.op);
  if (group.keptByLoop) return {"varies", op + " keeps a copy from each iteration"};
  switch (why.cause) {
    case shapes::Cause::Input:
      return explainUnbound(program[why.input], usage.shapes.of(why.input));
    case shapes::Cause::Undescribed:
      return {"undeclared", "the program does not declare the size"};
    case shapes::Cause::Varies:
      return {"varies", "the size depends on the path taken through " + op};
    case shapes::Cause::Data:
      return {"data", "the size depends on the data" + (why.op ? ", from " + op + " on" : "")};
    case shapes::Cause::NoFunction:
      return {"unsupported-op", "proglint cannot size the results of " + op};
    case shapes::Cause::Fault:
    case shapes::Cause::Overflow:
      break;
  }
  return {"conflict", op + " cannot take its operands"};
}

}  // namespace proglint
