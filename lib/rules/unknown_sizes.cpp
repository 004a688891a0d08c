#include "rules/unknown_sizes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "ops/traits.h"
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

UnknownExplained explainEndless(const Facts& facts, const MemoryUsage& usage,
                                const std::string& loop, bool keepsCopies) {
  const std::string effect = keepsCopies ? loop + " keeps a copy from each iteration"
                                         : "the size changes with each iteration of " + loop;
  const std::string flag = facts.options.maxIterations ? "" : "--max-iterations N";
  if (usage.largestShapes().ranOutOfSteps())
    return {"varies", effect + ", and there are too many iterations to follow", flag};
  return {"varies", effect + ", and their number has no bound", flag};
}

}  // namespace

UnknownExplained explainUnknown(Facts& facts, const MemoryUsage& usage, const UnknownGroup& group) {
  const Program& program = facts.program;
  const UnknownSize& why = group.why;
  const std::string op = opAndPlace(program, why.op);
  if (why.cause == shapes::Cause::Varies && why.op && program[why.op].is(Trait::Loop))
    return explainEndless(facts, usage, op, group.keptByLoop);
  if (group.keptByLoop) return {"varies", op + " keeps a copy from each iteration"};
  switch (why.cause) {
    case shapes::Cause::Input:
      return explainUnbound(program[why.input], usage.shapes.fed(why.input));
    case shapes::Cause::Undescribed:
      return {"undeclared", "the program does not declare the size"};
    case shapes::Cause::Varies:
      return {"varies", "the size depends on the path taken through " + op};
    case shapes::Cause::Data:
      if (!why.op) return {"data", "the size depends on the data"};
      return {"data", "the size depends on the data, from " + op + " onwards",
              facts.options.maxDim ? "" : "--max-dim N"};
    case shapes::Cause::NoFunction:
      return {"unsupported-op", "proglint cannot compute the output shapes of " + op};
    case shapes::Cause::Fault:
    case shapes::Cause::Overflow:
      break;
  }
  return {"conflict", op + " does not accept its inputs"};
}

}  // namespace proglint
